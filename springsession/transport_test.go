package springsession_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"testing"

	"github.com/springsessiongo/spring-session-go/springsession"
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestTransportSavesAndSendsTheIDToNamedHostsOnly(t *testing.T) {
	for name, tc := range map[string]struct {
		hops []string
		want []bool
	}{
		"named":                {[]string{"http://ORDERS.test:80"}, []bool{true}},
		"another port":         {[]string{"http://orders.test:81"}, []bool{false}},
		"a subdomain":          {[]string{"http://a.orders.test"}, []bool{false}},
		"between named hosts":  {[]string{"http://orders.test", "https://bills.test:8443"}, []bool{true, true}},
		"away and back":        {[]string{"http://orders.test", "http://a.orders.test", "http://orders.test"}, []bool{true, false, false}},
		"from https into http": {[]string{"https://orders.test", "http://orders.test"}, []bool{true, false}},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, springsession.Options{})
			a.serve(cookieFor(a.stored()), func(ctx context.Context, _ http.ResponseWriter) {
				s := must(springsession.FromContext(ctx))
				ok(t, s.ChangeID())
				var got []bool
				network := roundTripper(func(r *http.Request) (*http.Response, error) {
					sent := r.Header.Get("Cookie") != ""
					if got = append(got, sent); sent && (r.Header.Get("Cookie") != cookieFor(s.ID()) || !a.lives(s.ID())) {
						t.Errorf("sent %q", r.Header.Get("Cookie"))
					}
					w := httptest.NewRecorder()
					if len(got) < len(tc.hops) {
						http.Redirect(w, r, tc.hops[len(got)], http.StatusFound)
					}
					response := w.Result()
					response.Request = r
					return response, nil
				})
				client := &http.Client{Transport: must(a.Transport(network, "orders.test", "bills.test:8443"))}
				response, err := client.Do((&http.Request{URL: must(url.Parse(tc.hops[0]))}).WithContext(ctx))
				ok(t, err)
				ok(t, response.Body.Close())
				if !slices.Equal(got, tc.want) {
					t.Errorf("sent the ID: %v, want %v", got, tc.want)
				}
			})
		})
	}
}

func TestTransportNeedsExactHosts(t *testing.T) {
	a := newApp(t, springsession.Options{})
	for _, hosts := range [][]string{nil, {""}, {"*.test"}, {"http://orders.test"}, {"orders.test/path"}} {
		if _, err := a.Transport(nil, hosts...); err == nil {
			t.Errorf("%q was accepted", hosts)
		}
	}
}
