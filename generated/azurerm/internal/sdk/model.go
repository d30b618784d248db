package sdk

import (
	"fmt"
	"reflect"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

const tag = "tfschema"

// Decode fills the struct that model points to from the plan or the state.
func (m ResourceMetaData) Decode(model interface{}) error {
	for field, value := range reflect.ValueOf(model).Elem().Fields() {
		decode(m.ResourceData.Get(field.Tag.Get(tag)), value)
	}
	return nil
}

func decode(from interface{}, into reflect.Value) {
	if set, ok := from.(*schema.Set); ok {
		from = set.List()
	}

	switch from := from.(type) {
	case nil:
	case []interface{}:
		into.Set(reflect.MakeSlice(into.Type(), len(from), len(from)))
		for i, item := range from {
			decode(item, into.Index(i))
		}
	case map[string]interface{}:
		if into.Kind() == reflect.Struct {
			for field, value := range into.Fields() {
				decode(from[field.Tag.Get(tag)], value)
			}
			return
		}
		into.Set(reflect.MakeMap(into.Type()))
		for key, item := range from {
			into.SetMapIndex(reflect.ValueOf(key), reflect.ValueOf(item).Convert(into.Type().Elem()))
		}
	default:
		into.Set(reflect.ValueOf(from).Convert(into.Type()))
	}
}

// Encode writes the struct that model points to into the state.
func (m ResourceMetaData) Encode(model interface{}) error {
	for name, value := range encode(reflect.ValueOf(model).Elem()).(map[string]interface{}) {
		if err := m.ResourceData.Set(name, value); err != nil {
			return fmt.Errorf("setting `%s`: %w", name, err)
		}
	}
	return nil
}

func encode(from reflect.Value) interface{} {
	switch from.Kind() {
	case reflect.Struct:
		members := map[string]interface{}{}
		for field, value := range from.Fields() {
			members[field.Tag.Get(tag)] = encode(value)
		}
		return members
	case reflect.Slice:
		items := make([]interface{}, from.Len())
		for i := range items {
			items[i] = encode(from.Index(i))
		}
		return items
	case reflect.String:
		return from.String()
	default:
		return from.Interface()
	}
}
