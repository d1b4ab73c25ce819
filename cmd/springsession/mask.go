package main

import (
	"regexp"

	"github.com/springsessiongo/spring-session-go/internal/view"
)

const (
	masked = "<masked>"
	// customData stands for what a class's own writeObject wrote, which has no names to go by.
	customData = "writeObject"

	secretWords = `passw|pwd|passphrase|pass\b|\bpin\b|secret|token|credential|authorization\b|cookie|session[_-]?id|` +
		`(api|private|access)[_-]?key|salt|jwt|otp|captcha|saml2Response|responseValue|verifier`
)

var (
	secretName = regexp.MustCompile(`(?i)` + secretWords)
	// These look secret, but only say something about a secret.
	harmlessName = regexp.MustCompile(`^(credentialsNonExpired|tokenType|tokenUri)$`)
	// secretText finds a secret's name before a value, as in JSON, XML or a query; a JWT; an
	// Authorization header; a password's hash; a password in a URL; and a private key.
	secretText = regexp.MustCompile(`(?i:` + secretWords + `)[\w.-]*[\\"']*\s*[:=>]|eyJ[\w-]+\.[\w-]*\.|^(?i:bearer|basic) \S+$|` +
		`^\{\w+\}[^\s/]|\$(2[abxy]|argon2\w+)\$|://[^/\s]*:[^/\s]*@|PRIVATE KEY-`)
)

func isSecret(name string) bool {
	return name == customData || name == masked || secretName.MatchString(name) && !harmlessName.MatchString(name)
}

// A maskingReader hides the secrets that no field's name gives away: those within a
// text, and whatever is in bytes or custom data.
type maskingReader struct{ view.Reader }

func (r maskingReader) Fields(v view.Value, buf []view.Field) []view.Field {
	if buf = r.Reader.Fields(v, buf); len(r.Reader.Extra(v, "", nil)) > 0 {
		buf = append(buf, view.Field{Name: customData})
	}
	return buf
}

func (maskingReader) Extra(_ view.Value, _ string, buf []view.Value) []view.Value { return buf }

func (r maskingReader) Scalar(v view.Value, want string) (view.Scalar, error) {
	s, err := r.Reader.Scalar(v, want)
	if err != nil {
		return s, err
	}
	if _, bytes := s.Atom.([]byte); bytes || secretText.MatchString(s.String()) {
		return view.Scalar{Type: view.Text, Class: view.StringClass, Text: masked}, nil
	}
	return s, nil
}
