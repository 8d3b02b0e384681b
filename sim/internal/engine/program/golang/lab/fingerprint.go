package lab

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/internal/engine/program"
)

func (l *life) Fingerprint() uint64 {
	l.enter()
	defer l.leave()
	d := describer{clock: &l.clock}
	fmt.Fprintln(&d, l.draws)
	for _, f := range slices.Concat(l.calls.stack, slices.Concat(l.calls.enclosing...)) {
		fmt.Fprintln(&d, f.line)
		d.describe(reflect.ValueOf(f.slots))
	}
	for _, global := range l.program.Globals {
		d.describe(global)
	}
	d.describe(reflect.ValueOf(l.vars))
	for _, c := range l.clock.contexts {
		fmt.Fprintln(&d, l.clock.until(c.deadline))
	}
	return program.Fingerprint(d.String())
}

// describer writes values down without their addresses, and without calling any code of the program's.
type describer struct {
	strings.Builder
	clock *clock
	times bool      // it describes times of day too
	open  []uintptr // the pointers, maps and slices that it is inside
}

// opaque are the types whose insides do not decide what a program does next, or are described elsewhere.
var opaque = []reflect.Type{
	reflect.TypeFor[time.Time](), reflect.TypeFor[time.Location](), reflect.TypeFor[life](), reflect.TypeFor[timedContext](),
	reflect.TypeFor[redis.Client](), reflect.TypeFor[redis.Tx](), reflect.TypeFor[redis.PubSub](), reflect.TypeFor[redis.Script](),
}

func (d *describer) describe(v reflect.Value) {
	if d.times && v.IsValid() && v.Type() == reflect.TypeFor[time.Time]() {
		fmt.Fprintln(d, v)
		return
	}
	if !v.IsValid() || slices.Contains(opaque, v.Type()) || v.Type() == reflect.TypeFor[context.Context]() {
		d.WriteString("- ")
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Slice:
		d.follow(v)
	case reflect.Interface:
		d.describe(v.Elem())
	case reflect.Array:
		d.elements(v)
	case reflect.Struct:
		for _, field := range v.Fields() {
			d.describe(field)
		}
	case reflect.Chan:
		fmt.Fprintln(d, v.Len(), d.clock.leftFor(v))
	case reflect.Func, reflect.UnsafePointer:
		fmt.Fprintln(d, v.IsNil())
	default:
		fmt.Fprintln(d, plainValue(v))
	}
}

// plainValue returns a number, a bool or a string without its methods. A duration has its unit, so that it is not taken for a time of day.
func plainValue(v reflect.Value) any {
	switch {
	case v.Type() == reflect.TypeFor[time.Duration]():
		return time.Duration(v.Int())
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return v.Float()
	case v.CanComplex():
		return v.Complex()
	case v.Kind() == reflect.Bool:
		return v.Bool()
	}
	return v.String()
}

// maxNesting is how many references deep a value is described.
const maxNesting = 1000

func (d *describer) follow(v reflect.Value) {
	// A slice and a pointer to its first element have one address, and that is no cycle.
	address := v.Pointer() + uintptr(v.Kind())
	if v.IsNil() || len(d.open) == maxNesting || slices.Contains(d.open, address) {
		d.WriteString("- ")
		return
	}
	d.open = append(d.open, address)
	switch v.Kind() {
	case reflect.Pointer:
		d.describe(v.Elem())
	case reflect.Slice:
		d.elements(v)
	default:
		for _, key := range sortedKeys(v) {
			d.describe(key)
			d.describe(v.MapIndex(key))
		}
	}
	d.WriteString("; ")
	d.open = d.open[:len(d.open)-1]
}

func (d *describer) elements(v reflect.Value) {
	for i := range v.Len() {
		d.describe(v.Index(i))
	}
}
