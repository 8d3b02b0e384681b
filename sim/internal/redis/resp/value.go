// Package resp holds Redis replies as values, and reads and writes them and
// commands in the forms that people and servers use.
package resp

import (
	"fmt"
	"strconv"
)

// Kind is the RESP2 type of a reply.
type Kind uint8

// The kinds of reply. RESP2 has two nils, which clients show alike.
const (
	KindNil Kind = iota
	KindNilArray
	KindStatus
	KindError
	KindInt
	KindBulk
	KindArray
)

// Value is one RESP2 reply. The zero Value is nil. Values are never changed
// once made, so they may share their elements.
type Value struct {
	Kind  Kind
	Str   string
	Int   int64
	Elems []Value
}

// Replies that many commands give.
var (
	Nil      = Value{}
	NilArray = Value{Kind: KindNilArray}
	OK       = Status("OK")
)

// Status returns a simple string.
func Status(s string) Value { return Value{Kind: KindStatus, Str: s} }

// Error returns an error reply. The text starts with its code, as in "ERR syntax error".
func Error(text string) Value { return Value{Kind: KindError, Str: text} }

// Errorf is Error with a format.
func Errorf(format string, args ...any) Value { return Error(fmt.Sprintf(format, args...)) }

// Int returns an integer reply.
func Int[T int | int64](n T) Value { return Value{Kind: KindInt, Int: int64(n)} }

// Bulk returns a bulk string.
func Bulk(s string) Value { return Value{Kind: KindBulk, Str: s} }

// Array returns an array, which is empty and not nil when it has no elements.
func Array(elems ...Value) Value { return Value{Kind: KindArray, Elems: elems} }

// Bulks returns an array of bulk strings.
func Bulks(strs ...string) Value {
	elems := make([]Value, len(strs))
	for i, s := range strs {
		elems[i] = Bulk(s)
	}
	return Array(elems...)
}

// IsNil reports whether v is either nil.
func (v Value) IsNil() bool { return v.Kind == KindNil || v.Kind == KindNilArray }

// IsError reports whether v is an error reply.
func (v Value) IsError() bool { return v.Kind == KindError }

// Text returns a scalar as text, and "" for nil or an array.
func (v Value) Text() string {
	if v.Kind == KindInt {
		return strconv.FormatInt(v.Int, 10)
	}
	return v.Str
}

// Texts returns the Text of each element.
func (v Value) Texts() []string {
	texts := make([]string, len(v.Elems))
	for i, e := range v.Elems {
		texts[i] = e.Text()
	}
	return texts
}

// At returns element i, or nil if there is none.
func (v Value) At(i int) Value {
	if i < 0 || i >= len(v.Elems) {
		return Nil
	}
	return v.Elems[i]
}

// Field returns the value after name in an array of names and values, or nil.
func (v Value) Field(name string) Value {
	for i := 0; i+1 < len(v.Elems); i += 2 {
		if v.Elems[i].Str == name {
			return v.Elems[i+1]
		}
	}
	return Nil
}

// Size is about how many bytes of memory v takes.
func (v Value) Size() int64 {
	const valueBytes = 64
	size := valueBytes + int64(len(v.Str))
	for i := range v.Elems {
		size += v.Elems[i].Size()
	}
	return size
}

// SizeOf is about how many bytes of memory some strings take.
func SizeOf(texts ...string) (size int64) {
	const stringBytes = 24
	for _, text := range texts {
		size += stringBytes + int64(len(text))
	}
	return size
}
