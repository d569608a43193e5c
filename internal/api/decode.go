package api

import (
	"bytes"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lenient lets through what JavaScript clients really send, such as half of a
// surrogate pair at the end of a cut string.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Marshal encodes a wire value. Nil lists come out as [].
func Marshal(value any) ([]byte, error) {
	return json.Marshal(value, lenient, json.Deterministic(true))
}

// Unmarshal decodes a wire value without checking it.
func Unmarshal(data []byte, value any) error { return json.Unmarshal(data, value, lenient) }

// Decode reads a request body into request. An empty body counts as {}.
func Decode(body []byte, request any) error {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff")))
	if len(body) == 0 {
		return nil
	}
	if body[0] != '{' && jsontext.Value(body).IsValid(lenient) {
		return Errorf(http.StatusBadRequest, "invalid_json_object", "the body must be one JSON object")
	}
	err := Unmarshal(body, request)
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
		return Invalid(strings.Join(slices.Collect(wrong.JSONPointer.Tokens()), "."), "must be "+describe(wrong.GoType))
	}
	if err != nil {
		return Errorf(http.StatusBadRequest, "invalid_json", "the body is not valid JSON: %v", err)
	}
	return nil
}

// DecodeLoose is Decode for query strings and tool arguments, where numbers,
// booleans and lists may arrive as strings and a blank means "left out".
func DecodeLoose(fields map[string]any, request any) error {
	typed := map[string]any{}
	for name, kind := range fieldsOf(request) {
		value, sent := fields[name]
		if text, isText := value.(string); isText {
			value, sent = fromString(text, kind), strings.TrimSpace(text) != ""
		} else if number, isNumber := value.(float64); isNumber && kind.Kind() == reflect.String {
			value = strconv.FormatFloat(number, 'f', -1, 64)
		}
		if sent {
			typed[name] = value
		}
	}
	body, err := Marshal(typed)
	if err != nil {
		return err
	}
	return Decode(body, request)
}

// fieldsOf maps the JSON names of a request's fields to their types.
func fieldsOf(request any) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(elem(reflect.TypeOf(request))) {
		if name := jsonName(field); name != "" && name != "-" {
			fields[name] = elem(field.Type)
		}
	}
	return fields
}

// fromString converts text to what kind wants, or leaves it for Decode to refuse.
func fromString(text string, kind reflect.Type) any {
	if kind.Kind() == reflect.String || kind == reflect.TypeFor[Time]() {
		return text
	}
	if kind.Kind() == reflect.Bool {
		if truth, err := strconv.ParseBool(text); err == nil {
			return truth
		}
	}
	value := jsontext.Value(strings.TrimSpace(text))
	if kind.Kind() == reflect.Slice && value.Kind() != '[' {
		items := strings.Split(text, ",")
		for i := range items {
			items[i] = strings.TrimSpace(items[i])
		}
		return items
	}
	if value.IsValid() {
		return value
	}
	return text
}

func describe(kind reflect.Type) string {
	kind = elem(kind)
	switch {
	case kind == reflect.TypeFor[Time]():
		return "a timestamp such as 2026-03-04T09:30:00Z"
	case kind.Kind() == reflect.String:
		return "a string"
	case kind.Kind() == reflect.Bool:
		return "true or false"
	case kind.Kind() == reflect.Float64:
		return "a number"
	case kind.Kind() == reflect.Slice:
		return "a list"
	case kind.Kind() == reflect.Struct:
		return "an object"
	}
	return "an integer"
}

func elem(kind reflect.Type) reflect.Type {
	for kind.Kind() == reflect.Pointer {
		kind = kind.Elem()
	}
	return kind
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}
