package pi

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"remnic/internal/config"
	"remnic/internal/private"
)

// document is a remnic.config.json. The user edits it too, so its keys keep
// their order, and values that the installer does not set keep their form.
type document struct {
	path   string
	keys   []string
	values map[string]jsontext.Value
}

// readDocument takes a missing or blank file for an empty one.
func readDocument(path string) (*document, error) {
	doc := &document{path: path, values: map[string]jsontext.Value{}}
	data, err := config.ReadText(path)
	if err != nil {
		return nil, err
	}
	if data == nil {
		return doc, nil
	}
	if err := doc.parse(data); err != nil {
		return nil, fmt.Errorf("%s is not one JSON object: %w", path, err)
	}
	return doc, nil
}

func (d *document) parse(data []byte) error {
	// As in JavaScript, the last of two equal keys counts.
	lenient := jsontext.AllowDuplicateNames(true)
	if err := json.Unmarshal(data, &d.values, lenient); err != nil {
		return err
	}
	if d.values == nil {
		return errors.New("it is null")
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(data), lenient)
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != '}' {
		var key string
		if err = json.UnmarshalDecode(decoder, &key); err == nil {
			d.list(key)
			err = decoder.SkipValue()
		}
	}
	return err
}

func (d *document) list(key string) {
	if !slices.Contains(d.keys, key) {
		d.keys = append(d.keys, key)
	}
}

// set removes key when value is nil.
func (d *document) set(key string, value any) {
	if value == nil {
		delete(d.values, key)
		d.keys = slices.DeleteFunc(d.keys, func(other string) bool { return other == key })
		return
	}
	// Settings are strings, numbers and booleans, which always encode.
	d.values[key], _ = json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	d.list(key)
}

func (d *document) get(key string) (any, error) {
	var raw any
	if value, ok := d.values[key]; ok {
		if err := json.Unmarshal(value, &raw); err != nil {
			return nil, err
		}
	}
	return settings[key].coerce(raw)
}

// text returns "" for a key that is unset or invalid.
func (d *document) text(key string) string {
	value, _ := d.get(key)
	text, _ := value.(string)
	return text
}

// check fails on a value that would keep the extension off, and warns of keys that have no effect.
func (d *document) check() (warnings []string, err error) {
	for _, key := range d.keys {
		if _, known := settings[key]; !known {
			warnings = append(warnings, fmt.Sprintf("%s: unknown key %q has no effect", d.path, key))
		} else if _, err := d.get(key); err != nil {
			return nil, fmt.Errorf("%s: %s %w", d.path, key, err)
		}
	}
	return warnings, nil
}

func (d *document) write() error {
	var out bytes.Buffer
	encoder := jsontext.NewEncoder(&out, jsontext.WithIndent("  "), jsontext.AllowDuplicateNames(true))
	err := encoder.WriteToken(jsontext.BeginObject)
	for _, key := range d.keys {
		err = errors.Join(err, encoder.WriteToken(jsontext.String(key)), encoder.WriteValue(d.values[key]))
	}
	if err := errors.Join(err, encoder.WriteToken(jsontext.EndObject)); err != nil {
		return err
	}
	return private.WriteFile(d.path, out.Bytes())
}
