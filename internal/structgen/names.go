package structgen

import (
	"go/token"
	"strconv"
	"strings"
	"unicode"
)

// identifier makes an exported Go name of any text: userId is UserID, and NOT_PAID NotPaid.
func identifier(text string) string {
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if word == strings.ToUpper(word) {
			word = strings.ToLower(word)
		}
		runes := []rune(word)
		name.WriteString(string(unicode.ToUpper(runes[0])) + string(runes[1:]))
	}
	result := name.String()
	for _, initialism := range []string{"Id", "Url", "Uri", "Uuid"} {
		if rest, ok := strings.CutSuffix(result, initialism); ok {
			result = rest + strings.ToUpper(initialism)
		}
	}
	if !token.IsExported(result) {
		return "X" + result
	}
	return result
}

// lastWords returns the end of a class's name: Item for one word of com.shop.Cart$Item, CartItem for two.
func lastWords(class string, n int) string {
	words := strings.FieldsFunc(class, func(r rune) bool { return r == '.' || r == '$' })
	return identifier(strings.Join(words[max(0, len(words)-n):], " "))
}

// A scope hands out distinct names. It counts how often each was asked for.
type scope map[string]int

func (s scope) claim(wish string) string {
	name := wish
	for s[name] > 0 {
		s[wish]++
		name = wish + strconv.Itoa(s[wish])
	}
	s[name] = 1
	return name
}

// fitsTag reports whether a struct tag can hold the name and mean it.
func fitsTag(name string) bool {
	return name != "" && name != "-" && name != "@class" && name == strings.TrimSpace(name) && !strings.Contains(name, ",")
}

// tag returns the literal of a struct tag.
func tag(value string) string {
	text := "java:" + strconv.Quote(value)
	if strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

// plain escapes what could end a comment or control a terminal.
func plain(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}
