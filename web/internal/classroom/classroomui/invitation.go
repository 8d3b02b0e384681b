package classroomui

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"rsc.io/qr"

	"github.com/acklab/acklab/web/internal/model"
)

// Invitation is a class, and how to join it.
type Invitation struct {
	model.Class
	Origin string // of the server, as students reach it
}

// code is the join code as it is shown, in two halves.
func (in Invitation) code() string {
	half := len(in.Code) / 2
	return in.Code[:half] + "-" + in.Code[half:]
}

func (in Invitation) link() string { return in.Origin + "/join/" + in.Code }

// address is the one to type.
func (in Invitation) address() string { return strings.TrimPrefix(in.Origin, "https://") + "/join" }

// shortAddress is the most letters that fit on a line in the lobby's large type.
const shortAddress = 28

// addressParts matches what must stay on one line. A line may break before a dot, the port or the path.
var addressParts = regexp.MustCompile(`^http://|[./:]?[^./:]+|.`)

// local reports whether the link leads, on any other device, to that device.
func (in Invitation) local() bool {
	origin, err := url.Parse(in.Origin)
	return err == nil && (origin.Hostname() == "localhost" || origin.Hostname() == "::1" || strings.HasPrefix(origin.Hostname(), "127."))
}

// quietZone is the margin that a QR code needs, in modules.
const quietZone = 4

// qrCode returns the side of a QR code, and its dark modules as an SVG path.
func qrCode(text string) (side int, path string) {
	code, err := qr.Encode(text, qr.M)
	if err != nil {
		return 0, "" // no address of a server is that long
	}
	var b strings.Builder
	for y := range code.Size {
		for x := range code.Size {
			if code.Black(x, y) {
				fmt.Fprintf(&b, "M%d %dh1v1h-1z", x+quietZone, y+quietZone)
			}
		}
	}
	return code.Size + 2*quietZone, b.String()
}
