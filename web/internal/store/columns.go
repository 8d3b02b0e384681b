package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/acklab/acklab/web/internal/model"
)

// millis scans a time.
type millis struct{ *time.Time }

func (m millis) Scan(column any) error {
	n, ok := column.(int64)
	if !ok {
		return errors.New("a time in the database is not a number")
	}
	*m.Time = time.UnixMilli(n).UTC()
	return nil
}

// jsonList scans a list that is kept as JSON.
type jsonList struct{ into *[]string }

func (l jsonList) Scan(column any) error {
	return json.Unmarshal(fmt.Appendf(nil, "%s", column), l.into)
}

// versionColumn scans what versionText wrote.
type versionColumn struct{ *model.Version }

func (v versionColumn) Scan(column any) error {
	v.Own, v.BuiltIn, _ = strings.Cut(fmt.Sprintf("%s", column), "/")
	return nil
}

func versionText(v model.Version) string {
	if v == (model.Version{}) {
		return ""
	}
	return v.Own + "/" + v.BuiltIn
}
