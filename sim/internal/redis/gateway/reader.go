package gateway

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// inputError is input that gets an error reply in place of being run.
type inputError struct {
	reply resp.Value
	fatal bool // the start of the next command cannot be found
}

func (e *inputError) Error() string { return e.reply.Str }

func protocolError(text string) error {
	return &inputError{reply: resp.Error("ERR Protocol error: " + text), fatal: true}
}

const (
	readBuffer = 16 << 10
	// longestBulk is Redis's default proto-max-bulk-len. A longer one is not skipped.
	longestBulk = 512 << 20
	// wordBytes is the size of a string header.
	wordBytes = 16
)

// reader cuts a stream into commands. It allocates for the bytes that arrive,
// never for a length that is only declared.
type reader struct {
	in        *bufio.Reader
	anonymous bool // the limits before authentication apply
	held      int  // bytes kept for the command being read

	// What is still to come of a refused command.
	skipBytes, skipWords int
}

func newReader(source io.Reader) *reader {
	return &reader{in: bufio.NewReaderSize(source, readBuffer), anonymous: true}
}

// next returns a command of at least one word. A command over a limit is refused
// as soon as that is known, and the following call skips the rest of it.
func (r *reader) next() ([]string, error) {
	r.held = 0
	if err := r.skip(); err != nil {
		return nil, err
	}
	for {
		first, err := r.in.Peek(1)
		if err != nil {
			return nil, err
		}
		read := r.inline
		if first[0] == '*' {
			read = r.multibulk
		}
		if args, err := read(); err != nil || len(args) > 0 {
			return args, err
		}
	}
}

func (r *reader) skip() error {
	for {
		_, err := r.in.Discard(r.skipBytes)
		r.skipBytes = 0
		if err != nil || r.skipWords == 0 {
			return err
		}
		size, err := r.bulkLength()
		if err != nil {
			return err
		}
		r.skipBytes, r.skipWords = size+len(crlf), r.skipWords-1
	}
}

func (r *reader) inline() ([]string, error) {
	line, err := r.line('\n', "too big inline request")
	if err != nil {
		return nil, err
	}
	args, err := resp.Split(string(line))
	if err != nil {
		return nil, protocolError("unbalanced quotes in request")
	}
	return args, nil
}

func (r *reader) multibulk() ([]string, error) {
	_, count, err := r.header("too big mbulk count string")
	switch {
	case err != nil:
		return nil, err
	case count == notANumber || count > math.MaxInt32:
		return nil, protocolError("invalid multibulk length")
	case count <= 0:
		return nil, nil
	case r.anonymous && count > MaxAnonymousArguments:
		return nil, protocolError("unauthenticated multibulk length")
	case count > MaxArguments:
		return r.refuse(errArguments, 0, int(count))
	}
	args := make([]string, 0, min(count, 16))
	total := 0
	for left := int(count) - 1; left >= 0; left-- {
		size, err := r.bulkLength()
		if err != nil {
			return nil, err
		}
		if size > MaxArgument {
			return r.refuse(errArgument, size+len(crlf), left)
		}
		total += size
		if total > MaxCommand {
			return r.refuse(errCommand, size+len(crlf), left)
		}
		arg, err := r.bulk(size)
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	return args, nil
}

func (r *reader) refuse(reply resp.Value, bytes, words int) ([]string, error) {
	r.skipBytes, r.skipWords = bytes, words
	return nil, &inputError{reply: reply}
}

func (r *reader) bulkLength() (int, error) {
	mark, size, err := r.header("too big bulk count string")
	switch {
	case err != nil:
		return 0, err
	case mark != '$':
		return 0, protocolError("expected '$', got '" + string([]byte{mark}) + "'")
	case size < 0 || size > longestBulk:
		return 0, protocolError("invalid bulk length")
	case r.anonymous && size > MaxAnonymousArgument:
		return 0, protocolError("unauthenticated bulk length")
	}
	return int(size), nil
}

// bulk reads size bytes. Like Redis, it does not look at the two that end them.
func (r *reader) bulk(size int) (string, error) {
	if whole := size + len(crlf); whole <= r.in.Buffered() {
		buffered, _ := r.in.Peek(whole) // cannot fail, nor can Discard
		text := string(buffered[:size])
		_, _ = r.in.Discard(whole)
		r.held += size + wordBytes
		return text, nil
	}
	var text strings.Builder
	for text.Len() < size {
		piece, err := r.in.Peek(min(size-text.Len(), readBuffer))
		if err != nil {
			return "", err
		}
		text.Write(piece)
		r.held += len(piece)
		_, _ = r.in.Discard(len(piece)) // cannot fail after Peek
	}
	r.held += wordBytes
	_, err := r.in.Discard(len(crlf))
	return text.String(), err
}

// header reads a line such as "$5". Like Redis, it takes any byte after the CR for the LF.
func (r *reader) header(tooLong string) (mark byte, n int64, err error) {
	line, err := r.line('\r', tooLong)
	if err != nil {
		return 0, 0, err
	}
	mark, n = line[0], number(bytes.TrimSuffix(line[1:], []byte{'\r'}))
	_, err = r.in.Discard(1)
	return mark, n, err
}

// line reads up to and including end. The result is good until the next read.
func (r *reader) line(end byte, tooLong string) ([]byte, error) {
	var long []byte
	for {
		if _, err := r.in.Peek(1); err != nil {
			return nil, err
		}
		piece, _ := r.in.Peek(r.in.Buffered())
		at := bytes.IndexByte(piece, end)
		if at >= 0 {
			piece = piece[:at+1]
		}
		_, _ = r.in.Discard(len(piece)) // cannot fail after Peek
		if at >= 0 && long == nil {
			return piece, nil
		}
		long = append(long, piece...)
		if len(long) > MaxLine {
			return nil, protocolError(tooLong)
		}
		if at >= 0 {
			return long, nil
		}
	}
}

const notANumber = math.MinInt64

// number reads an integer that has no plus sign, spaces or leading zeros.
func number(text []byte) int64 {
	digits, negative := bytes.CutPrefix(text, []byte{'-'})
	if len(digits) == 0 || digits[0] == '0' && len(text) > 1 {
		return notANumber
	}
	var n int64
	for _, c := range digits {
		digit := int64(c - '0')
		if digit > 9 || n > (math.MaxInt64-digit)/10 {
			return notANumber
		}
		n = n*10 + digit
	}
	if negative {
		return -n
	}
	return n
}

// refusalIn returns the input error in err, or nil.
func refusalIn(err error) *inputError {
	refusal, _ := errors.AsType[*inputError](err)
	return refusal
}
