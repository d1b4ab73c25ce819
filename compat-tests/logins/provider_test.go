package logins

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"
)

type object = map[string]any

const accessToken = "access-for-olga"

var base64URL = base64.RawURLEncoding.EncodeToString

// newProvider starts an OAuth2 and OpenID Connect provider at which Olga is always logged in, and returns its URL.
func newProvider(t *testing.T) string {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	mux := http.NewServeMux()
	answer := func(pattern string, body func(*http.Request) object) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(body(r))
		})
	}
	mux.HandleFunc("GET /authorize", func(w http.ResponseWriter, r *http.Request) {
		// The code carries what the token endpoint needs to know.
		back := url.Values{"state": {r.FormValue("state")}, "code": {r.FormValue("scope") + "." + r.FormValue("nonce")}}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+strings.ReplaceAll(back.Encode(), "+", "%20"), http.StatusFound)
	})
	answer("POST /token", func(r *http.Request) object {
		scope, nonce, _ := strings.Cut(r.FormValue("code"), ".")
		tokens := object{"access_token": accessToken, "refresh_token": "refresh", "token_type": "Bearer", "expires_in": 3600, "scope": scope}
		if now := time.Now().Unix(); strings.Contains(scope, "openid") {
			tokens["id_token"] = sign(t, key, object{
				"iss": "http://" + r.Host, "sub": "u-4711", "aud": "fixture", "iat": now, "exp": now + 3600, "nonce": nonce,
			})
		}
		return tokens
	})
	answer("GET /userinfo", func(*http.Request) object {
		return object{
			"sub": "u-4711", "id": 4711, "preferred_username": "olga", "email": "olga@example.org",
			"email_verified": true, "groups": []string{"staff", "ops"}, "address": object{"country": "NO"},
		}
	})
	answer("GET /keys", func(*http.Request) object {
		return object{"keys": []object{{"kty": "RSA", "kid": "1", "n": base64URL(key.N.Bytes()), "e": "AQAB"}}}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func sign(t *testing.T, key *rsa.PrivateKey, claims object) string {
	t.Helper()
	payload, _ := json.Marshal(claims) // strings and numbers
	signed := base64URL([]byte(`{"alg":"RS256","kid":"1"}`)) + "." + base64URL(payload)
	digest := sha256.Sum256([]byte(signed))
	signature, err := rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:])
	if err != nil {
		t.Error(err)
	}
	return signed + "." + base64URL(signature)
}
