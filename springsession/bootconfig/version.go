package bootconfig

import (
	"fmt"
	"regexp"
	"strconv"
)

// A version is a Spring Boot release: 2_06_02 is 2.6.2. Without a patch number it is the line's last.
type version int

var versionText = regexp.MustCompile(`^v?(\d)\.(\d)(?:\.(?:x|(\d\d?)(?:[.-][\w-]+)?))?$`)

func parseVersion(text string) (version, error) {
	if match := versionText.FindStringSubmatch(text); match != nil {
		patch, err := strconv.Atoi(match[3])
		if err != nil {
			patch = 99
		}
		line, _ := strconv.Atoi(match[1] + "0" + match[2])
		if line == 105 || line >= 200 && line <= 207 || line >= 300 && line <= 305 || line/100 == 4 {
			return version(line*100 + patch), nil
		}
	}
	return 0, fmt.Errorf(`bootconfig: Options.Boot is %q: give the application's Spring Boot version, from "1.5" to "4.x"`, text)
}

func (v version) major() int     { return int(v / 1_00_00) }
func (v version) minor() int     { return int(v / 1_00 % 100) }
func (v version) String() string { return fmt.Sprintf("%d.%d", v.major(), v.minor()) }

// security returns the Spring Security version that the release brings.
func (v version) security() string {
	if v.major() == 1 {
		return "4.2"
	}
	return fmt.Sprintf("%d.%d", v.major()+3, v.minor())
}

// A prefix is where a group of keys stands in Boot 1, 2, 3 and 4.
type prefix [4]string

var (
	storePrefix   = prefix{"spring.session.redis.", "spring.session.redis.", "spring.session.redis.", "spring.session.data.redis."}
	redisPrefix   = prefix{"spring.redis.", "spring.redis.", "spring.data.redis.", "spring.data.redis."}
	servletPrefix = prefix{"server.", "server.servlet.", "server.servlet.", "server.servlet."}
)
