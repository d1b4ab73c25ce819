package jdk

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

const (
	variantSyntax = `(?:[[:alnum:]]{5,8}|\d[[:alnum:]]{3})`
	// oddVariant starts the part of a tag where Java puts a variant of another form.
	oddVariant = "-lvariant-"
)

var (
	isVariant = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + variantSyntax + `$`) })
	// The groups are language, script, country, variants, extensions and private use.
	languageTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^([a-z]{2,8})(-[a-z]{4})?(-[a-z]{2}|-\d{3})?((?:-` + variantSyntax + `)*)` +
			`((?:-[a-wyz](?:-[[:alnum:]]{2,8})+)*)(-x(?:-[[:alnum:]]{1,8})+)?$`)
	})
	// Java 8 stores these languages under their former codes.
	renamedLanguages = map[string]string{"iw": "he", "ji": "yi", "in": "id"}
)

// readLocale gives what toLanguageTag does, but keeps the ill-formed parts that it drops.
func readLocale(_ *Format, o *stream.Object) (view.Scalar, error) {
	r := ownRecord(o)
	get := func(name string) string {
		text, _ := r.text(name)
		return text
	}
	language, ok := r.text("language")
	variants := strings.FieldsFunc(get("variant"), func(r rune) bool { return r == '_' })
	odd := slices.IndexFunc(variants, func(v string) bool { return !isVariant().MatchString(v) })
	if odd < 0 {
		odd = len(variants)
	}
	parts := slices.Concat([]string{cmp.Or(renamedLanguages[language], language, "und"), get("script"), get("country")},
		variants[:odd], []string{get("extensions")})
	tag := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "-")
	if odd < len(variants) {
		if !strings.Contains(tag, "-x-") {
			tag += "-x"
		}
		tag += oddVariant + strings.Join(variants[odd:], "-")
	}
	r.bad = r.bad || !ok
	return textScalar(locale.Name, tag), r.err()
}

func (f *Format) newLocale(tag string) (stream.Node, error) {
	if tag == "" || strings.HasPrefix(tag, "x-") {
		tag = strings.TrimSuffix("und-"+tag, "-")
	}
	parts := languageTag().FindStringSubmatch(tag)
	if parts == nil {
		return nil, errors.New(`a Locale needs a well-formed language tag such as "en-US"`)
	}
	if private, odd, ok := strings.Cut(parts[6], oddVariant); ok {
		if parts[4], parts[6] = parts[4]+"-"+odd, private; len(private) == len("-x") {
			parts[6] = ""
		}
	}
	part := func(text string) string { return strings.TrimPrefix(text, "-") }
	language, script := strings.ToLower(parts[1]), strings.ToLower(part(parts[2]))
	if language == "und" {
		language = ""
	}
	if script != "" {
		script = strings.ToUpper(script[:1]) + script[1:]
	}
	return f.withTexts(f.objectOf(locale, intValue(-1)), strings.ToUpper(part(parts[3])), strings.ToLower(part(parts[5]+parts[6])),
		language, script, strings.ReplaceAll(part(parts[4]), "-", "_"))
}
