package view

import (
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/springsessiongo/spring-session-go/javaser/java"
)

var errZone = errors.New("the time zone is not known here")

// Region returns the ID of the Java region that zone stands for, or "" if it is to be
// written as an offset: Local, an unnamed zone, or one with a label such as "CEST".
func Region(zone *time.Location) string {
	name := zone.String()
	if strings.Contains(name, "/") && isRegionID(name) {
		return name // even if this machine's zone database lacks it
	}
	if prefixedOffset(name) != nil || loadRegion(name) != nil {
		return name
	}
	return ""
}

func isRegionID(name string) bool {
	return len(name) >= 2 && len(name) <= 255 && name != "Local" &&
		strings.Contains(letters, name[:1]) && strings.Trim(name, letters+digits+"~/._+-") == ""
}

// regions holds the zones that were found, since each lookup reads a file.
var regions sync.Map

func loadRegion(name string) *time.Location {
	if known, ok := regions.Load(name); ok {
		return known.(*time.Location)
	}
	// A file's path has endless spellings, which must not fill the cache.
	if !isRegionID(name) || strings.Contains(name, "//") || strings.Contains(name, "/.") {
		return nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil
	}
	regions.Store(strings.Clone(name), zone)
	return zone
}

// prefixedOffset returns the zone for an ID such as "UT" or "GMT+02:00", or nil.
func prefixedOffset(name string) *time.Location {
	if name == "UTC" {
		return time.UTC
	}
	for _, prefix := range [...]string{"UTC", "GMT", "UT"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			if offset, ok := parseOffset(rest); rest == "" || ok && offset != 0 {
				return time.FixedZone(name, offset)
			}
		}
	}
	return nil
}

func parseOffset(text string) (int, bool) {
	var at java.OffsetTime
	ok := text != "" && text[0] != ':' && at.UnmarshalText([]byte("00:00"+text)) == nil
	return at.Offset, ok
}

func offsetText(offset int) string {
	return strings.TrimPrefix(java.OffsetTime{Offset: offset}.String(), "00:00")
}

func parseZone(text string) (*time.Location, error) {
	if offset, ok := parseOffset(text); ok {
		return time.FixedZone("", offset), nil
	}
	if zone := prefixedOffset(text); zone != nil {
		return zone, nil
	}
	if zone := loadRegion(text); zone != nil {
		return zone, nil
	}
	return nil, errZone
}

// fixedOffset returns zone's offset, and whether it never changes.
func fixedOffset(zone *time.Location) (int, bool) {
	t := time.Unix(0, 0).In(zone)
	_, offset := t.Zone()
	start, end := t.ZoneBounds()
	return offset, start.IsZero() && end.IsZero()
}

func zoneText(zone *time.Location) string {
	if region := Region(zone); region != "" {
		return region
	}
	if offset, fixed := fixedOffset(zone); fixed {
		return offsetText(offset)
	}
	return zone.String()
}

func toZone(s Scalar, class string) (Scalar, error) {
	zone, ok := s.Atom.(*time.Location)
	if s.Type == Text {
		var err error
		if zone, err = parseZone(s.Text); err != nil {
			return s, err
		}
	} else if !ok {
		return s, errKind
	}
	if class != zoneOffsetClass && Region(zone) != "" {
		return atom(zoneRegionClass, zone), nil
	}
	offset, fixed := fixedOffset(zone)
	switch {
	case !fixed && class == zoneOffsetClass:
		return s, errors.New("the zone is not one fixed offset")
	case !fixed:
		return s, errors.New("the zone has no name that Java knows; get it from time.LoadLocation")
	case !java.OffsetTime{Offset: offset}.IsValid():
		return s, errors.New("an offset is at most 18 hours")
	}
	return atom(zoneOffsetClass, time.FixedZone("", offset)), nil
}
