package security

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
)

var errNoVersion = errors.New(`security: set Options.Version to the Java side's Spring Security version, such as "6.5"`)

// A version is a Spring Security release line: 507 is 5.7. It is 0 if none was named.
type version int

var versionText = regexp.MustCompile(`^(\d)\.(\d)(\.[\w.-]+)?$`)

func parseVersion(text string) (version, error) {
	if text == "" {
		return 0, nil
	}
	if match := versionText.FindStringSubmatch(text); match != nil {
		n, _ := strconv.Atoi(match[1] + "0" + match[2])
		if n == 402 || n >= 500 && n <= 508 || n >= 600 && n <= 605 || n/100 == 7 {
			return version(n), nil
		}
	}
	return 0, fmt.Errorf(`security: %q is not a Spring Security version from "4.2" to "7.x"`, text)
}

func (v version) named() bool { return v != 0 }

// uid returns the serialVersionUID that most of Security's classes share. It
// followed the version until 6.2, and has stood still since.
func (v version) uid() int64 { return int64(min(v/100*100+v%100*10, 620)) }

// savedRequestUID is that of DefaultSavedRequest, which joined the others in 5.7.
// (5.0.0 and 5.0.1 still had that of 4.2.)
func (v version) savedRequestUID() int64 {
	switch {
	case v < 500:
		return 6412739018021506926
	case v < 507:
		return 2179821680723387540
	default:
		return v.uid()
	}
}
