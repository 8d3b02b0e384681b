package python

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"math"
	"strconv"
	"sync"

	starmath "go.starlark.net/lib/math"
	"go.starlark.net/starlark"
)

//go:embed builtins.star
var builtinsSource string

// addBuiltins gives Starlark the names of Python's that it lacks, and those that translate writes. It must come before any program runs.
var addBuiltins = sync.OnceFunc(func() {
	all := library("builtins.star", builtinsSource)
	all["_next"] = all["first"]
	delete(all, "first")
	all["_set"] = starlark.Universe["set"]
	all["_until"] = starlark.NewBuiltin("_until", until)
	all["round"] = starlark.NewBuiltin("round", round)
	all["math"] = starmath.Module
	all["__name__"] = starlark.String("__main__")
	maps.Copy(starlark.Universe, all)
})

// until(isLast, generate) returns the items that generate passes to its argument, and ends it at the first for which isLast is true.
func until(thread *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var isLast, generate starlark.Callable
	if err := starlark.UnpackPositionalArgs(b.Name(), args, kwargs, 2, &isLast, &generate); err != nil {
		return nil, err
	}
	var items []starlark.Value
	enough := errors.New("enough")
	take := func(thread *starlark.Thread, _ *starlark.Builtin, item starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		items = append(items, item...)
		last, err := starlark.Call(thread, isLast, item, nil)
		if err == nil && last.Truth() {
			err = enough
		}
		return starlark.None, err
	}
	_, err := starlark.Call(thread, generate, starlark.Tuple{starlark.NewBuiltin("_take", take)}, nil)
	if errors.Is(err, enough) {
		err = nil
	}
	return starlark.NewList(items), err
}

// maxDigits is more than a float has after its point.
const maxDigits = 1100

// round goes to the even neighbour from half-way, as Python's does.
func round(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var number starlark.Value
	const whole = math.MinInt
	digits := whole
	if err := starlark.UnpackArgs(b.Name(), args, kwargs, "number", &number, "ndigits??", &digits); err != nil {
		return nil, err
	}
	x, isFloat := number.(starlark.Float)
	_, isInt := number.(starlark.Int)
	switch {
	case !isFloat && !isInt:
		return nil, fmt.Errorf("round: got %s, want int or float", number.Type())
	case digits != whole && digits < 0:
		return nil, errors.New("round takes no negative number of digits here; write `round(x / 100) * 100`")
	case isInt:
		return number, nil
	case digits == whole:
		return starlark.NumberToInt(starlark.Float(math.RoundToEven(float64(x))))
	}
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(float64(x), 'f', min(digits, maxDigits), 64), 64)
	return starlark.Float(rounded), err
}
