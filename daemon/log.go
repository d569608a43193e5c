package daemon

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/google/uuid"
	"gopkg.in/natefinch/lumberjack.v2"

	"remnic/internal/config"
)

// The log is at most two files of this size.
const logMegabytes = 5

// NewLogger writes JSON lines to the home's log, and to also.
func NewLogger(cfg config.Config, also io.Writer) *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(cfg.LogLevel)) // The configuration allows only levels.
	file := &lumberjack.Logger{Filename: cfg.LogFile(), MaxSize: logMegabytes, MaxBackups: 1}
	return slog.New(slog.NewJSONHandler(io.MultiWriter(also, file), &slog.HandlerOptions{Level: level}))
}

// logged notes each request by its route's pattern. Paths, query strings and
// bodies can hold a user's text, so none of them is ever logged.
func logged(next http.Handler) http.Handler {
	return http.HandlerFunc(func(plain http.ResponseWriter, r *http.Request) {
		started, id := time.Now(), uuid.NewString()
		w := middleware.NewWrapResponseWriter(plain, r.ProtoMajor)
		w.Header().Set("X-Request-Id", id)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		defer func() {
			if crash := recover(); crash != nil {
				refuse(w, fmt.Errorf("panic: %v\n%s", crash, debug.Stack()))
			}
			level := slog.LevelDebug
			if w.Status() >= http.StatusBadRequest {
				level = slog.LevelWarn
			}
			slog.Log(r.Context(), level, "request", "id", id, "method", r.Method, "route", chi.RouteContext(r.Context()).RoutePattern(),
				"status", w.Status(), "ms", float64(time.Since(started).Microseconds())/1000)
		}()
		next.ServeHTTP(w, r)
	})
}
