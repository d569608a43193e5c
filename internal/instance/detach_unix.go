//go:build unix

package instance

import "syscall"

// detached keeps the terminal's signals from the daemon.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
