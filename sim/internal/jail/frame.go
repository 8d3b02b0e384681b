package jail

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
)

// A frame is a kind, a length in eight bytes, and a body. No kind is a byte of
// UTF-8, so a frame is never mistaken for the last words of a crash, which
// arrive on the same pipe.
const (
	frameReady   = 0xf8 + iota // the child has started
	frameInput                 // a job or a reply, from the parent
	frameRequest               // from the child, which awaits a reply
	frameResult                // from the child, which awaits a job
)

const headerSize = 9

var (
	errNoFrame  = errors.New("not a frame")
	errTooLarge = errors.New("frame too large")
)

func writeFrame(w *bufio.Writer, kind byte, body []byte) error {
	// The writer keeps its first error for Flush.
	_, _ = w.Write(binary.LittleEndian.AppendUint64(append(w.AvailableBuffer(), kind), uint64(len(body))))
	_, _ = w.Write(body)
	return w.Flush()
}

// readFrame leaves unread whatever is not a frame.
func readFrame(r *bufio.Reader, most int) (kind byte, body []byte, err error) {
	header, err := r.Peek(headerSize)
	if err != nil {
		return 0, nil, err
	}
	kind, size := header[0], binary.LittleEndian.Uint64(header[1:])
	if kind < frameReady {
		return 0, nil, errNoFrame
	}
	if size > uint64(most) {
		return 0, nil, errTooLarge
	}
	_, _ = r.Discard(headerSize)
	body = make([]byte, size)
	_, err = io.ReadFull(r, body)
	return kind, body, err
}
