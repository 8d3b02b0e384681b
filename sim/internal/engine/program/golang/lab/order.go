package lab

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/redis/go-redis/v9"
)

// Go gives the entries of a map in a new order each time. Here they always come in the order of their keys.

// Keys returns those of a map, in order, as a slice of their own type.
func Keys(m any) any {
	v := reflect.ValueOf(m)
	return reflect.Append(reflect.MakeSlice(reflect.SliceOf(v.Type().Key()), 0, v.Len()), sortedKeys(v)...).Interface()
}

func sortedKeys(m reflect.Value) []reflect.Value {
	return slices.SortedFunc(m.Seq(), func(a, b reflect.Value) int {
		switch {
		case a.Kind() == reflect.String:
			return cmp.Compare(a.String(), b.String())
		case a.CanInt():
			return cmp.Compare(a.Int(), b.Int())
		case a.CanUint():
			return cmp.Compare(a.Uint(), b.Uint())
		case a.CanFloat():
			return cmp.Compare(a.Float(), b.Float())
		}
		return cmp.Compare(description(a), description(b))
	})
}

func description(v reflect.Value) string {
	d := describer{clock: &clock{}, times: true}
	d.describe(v)
	return d.String()
}

// Fields turns a map that go-redis would range over into a list of its keys and values. Anything else stays as it is.
func Fields(v any) any {
	switch m := v.(type) {
	case map[string]any:
		return pairs(m)
	case map[string]string:
		return pairs(m)
	}
	return v
}

func pairs[V any](m map[string]V) []any {
	list := make([]any, 0, 2*len(m))
	for _, key := range slices.Sorted(maps.Keys(m)) {
		list = append(list, key, m[key])
	}
	return list
}

// SpreadFields is Fields for the arguments of a call that ends in "...".
func SpreadFields(args []any) []any {
	if len(args) == 1 {
		return []any{Fields(args[0])}
	}
	return args
}

// EntryFields is Fields for the values of an XADD.
func EntryFields(args *redis.XAddArgs) *redis.XAddArgs {
	if args == nil {
		return nil
	}
	ordered := *args
	ordered.Values = Fields(args.Values)
	return &ordered
}
