package request

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
)

// Origin is where browsers reach the server.
type Origin struct {
	// Public is the server's public URL as a browser writes its origin, or "" if each request's Host has to tell.
	Public string
}

// ParseOrigin reads a public URL, which may be "".
func ParseOrigin(publicURL string) (Origin, error) {
	if publicURL == "" {
		return Origin{}, nil
	}
	u, err := url.Parse(publicURL)
	if err != nil || !isBareOrigin(u) {
		return Origin{}, errors.New("the public URL must be like https://lab.example.edu, with a scheme and no path, since acklab needs a host name or a port to itself")
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return Origin{Public: u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usualPort)}, nil
}

func isBareOrigin(u *url.URL) bool {
	isWeb := u.Scheme == "http" || u.Scheme == "https"
	hasMore := u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != ""
	return isWeb && u.Hostname() != "" && !hasMore
}

// For returns where the links that leave a request's page must lead. No header of a proxy is believed.
func (o Origin) For(r *http.Request) string {
	if o.Public != "" {
		return o.Public
	}
	return "http://" + r.Host
}

// IsSecure reports whether browsers reach the server by https.
func (o Origin) IsSecure() bool { return strings.HasPrefix(o.Public, "https:") }

// Matches reports whether an origin is that of our pages, as a request's sender reaches them.
func (o Origin) Matches(r *http.Request, origin string) bool {
	switch origin = strings.ToLower(origin); {
	case origin == "":
		return false
	case origin == o.Public:
		return true
	case o.Public != "" && Hostname(origin) == Hostname(o.Public):
		return false // it has our name, but another scheme or port
	}
	_, host, _ := strings.Cut(origin, "://")
	return strings.EqualFold(host, r.Host)
}

// Hostname returns an origin without its scheme and its port.
func Hostname(origin string) string {
	_, host, _ := strings.Cut(origin, "://")
	return (&url.URL{Host: host}).Hostname()
}
