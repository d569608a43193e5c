package api

import (
	"errors"
	"reflect"
	"strings"
	"sync"
	"unicode"

	"github.com/go-playground/validator/v10"
	"github.com/go-playground/validator/v10/non-standard/validators"
)

// maxDetails keeps the refusal of a large, wrong batch short.
const maxDetails = 20

var checker = sync.OnceValue(func() *validator.Validate {
	v := validator.New()
	v.RegisterTagNameFunc(jsonName)
	v.RegisterAlias("category", "oneof="+strings.Join(Categories, " "))
	printable := func(field validator.FieldLevel) bool {
		return !strings.ContainsFunc(strings.TrimSpace(field.Field().String()), unicode.IsControl)
	}
	if err := errors.Join(v.RegisterValidation("notblank", validators.NotBlank), v.RegisterValidation("printable", printable)); err != nil {
		panic(err)
	}
	return v
})

// Validate checks a request against the rules in its fields' tags.
func Validate(request any) error {
	err := checker().Struct(request)
	faults, ok := errors.AsType[validator.ValidationErrors](err)
	if !ok {
		return err
	}
	var details []Detail
	for _, fault := range faults[:min(len(faults), maxDetails)] {
		details = append(details, Detail{fieldPath(fault), complaint(fault)})
	}
	return invalid(details)
}

// fieldPath turns ObserveRequest.messages[0].role into messages.0.role. Go's
// own names, those of the request and of what it embeds, start with a capital.
func fieldPath(fault validator.FieldError) string {
	var path []string
	for step := range strings.FieldsFuncSeq(fault.Namespace(), func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		if !unicode.IsUpper(rune(step[0])) {
			path = append(path, step)
		}
	}
	return strings.Join(path, ".")
}

func complaint(fault validator.FieldError) string {
	unit := map[reflect.Kind]string{reflect.String: " characters long", reflect.Slice: " items long"}[fault.Kind()]
	switch fault.ActualTag() {
	case "required", "notblank":
		return "is required and must not be empty"
	case "min":
		return "must be at least " + fault.Param() + unit
	case "max":
		return "must be at most " + fault.Param() + unit
	case "eq":
		return "must be " + fault.Param()
	case "oneof":
		return "must be one of " + strings.ReplaceAll(fault.Param(), " ", ", ")
	case "excluded_with":
		return "cannot be given together with " + strings.ToLower(fault.Param())
	case "unique":
		return "must not repeat an item"
	}
	return "must not contain control characters"
}
