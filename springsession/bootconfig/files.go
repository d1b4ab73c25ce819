package bootconfig

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// extensions are in Boot's order, lowest first.
var extensions = []string{".yaml", ".yml", ".xml", ".properties"}

const maxFileSize = 4 << 20

// A location is a place to look for files of one base name.
type location struct {
	directories []string // lowest first
	base        string
}

// A loader collects the documents that apply under some profiles.
type loader struct {
	*config
	profiles []string // nil while they are being worked out
	seen     map[string]bool
	// Up to 2.3 documents are ordered by the profile that they belong to: see rank.
	ranked map[int][]source
}

// load reads the files twice: without the conditional parts to learn the profiles, and then whole.
func (c *config) load(paths []string) {
	c.loadProcess()
	var locations []location
	var implied []string
	for _, path := range paths {
		l, profile := c.locate(path)
		locations, c.classpath = append(locations, l), append(c.classpath, l.directories...)
		if profile != "" {
			implied = append(implied, profile)
		}
	}
	(&loader{config: c}).loadAll(locations)
	l := &loader{config: c, profiles: c.activeProfiles(implied, locations)}
	if l.loadAll(locations); len(l.seen) == 0 {
		c.failf(entry{source: strings.Join(paths, ", ")}, "no application.yml, application.yaml or application.properties is there")
	}
}

func (c *config) loadProcess() {
	c.env = newEnvironment(c.opts.Environ)
	given := document{}
	for key, text := range c.opts.Properties {
		given.add(entry{"Options.Properties", key, text})
	}
	if len(c.opts.Profiles) > 0 {
		given.add(entry{"Options.Profiles", "spring.profiles.active", strings.Join(c.opts.Profiles, ",")})
	}
	c.process = []source{given}
	if inline, ok := c.env.find("spring.application.json"); ok {
		documents, err := parseJSON(inline.source, inline.text, c.boot)
		if c.fail(inline, err); len(documents) > 0 {
			c.process = append(c.process, documents[0])
		}
	}
	c.process = append(c.process, c.env)
	for _, key := range []string{"spring.config.name", "spring.config.location", "spring.config.additional-location"} {
		if v := c.get(key); v.text != "" {
			c.failf(v.entry, "this key is not followed: give Load the files that it names, and leave it out")
		}
	}
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// locate returns the location that a path stands for. A profile's own file stands for
// the main one with that profile.
func (c *config) locate(path string) (l location, profile string) {
	info, err := os.Stat(path)
	if c.fail(entry{source: path}, errors.Unwrap(err)); err != nil {
		return l, ""
	}
	if info.IsDir() {
		l = location{[]string{path, filepath.Join(path, "config")}, "application"}
		for _, name := range c.names(l.directories[1]) {
			if nested := filepath.Join(l.directories[1], name); c.boot >= 2_03_00 && !isFile(nested) && !strings.HasPrefix(name, "..") {
				l.directories = append(l.directories, nested)
			}
		}
		return l, ""
	}
	extension := filepath.Ext(path)
	if !slices.Contains(extensions, strings.ToLower(extension)) {
		c.failf(entry{source: path}, "the name does not end in .yml, .yaml or .properties")
	}
	l = location{[]string{filepath.Dir(path)}, strings.TrimSuffix(filepath.Base(path), extension)}
	if profile, ok := strings.CutPrefix(l.base, "application-"); ok {
		l.base = "application"
		return l, profile
	}
	return l, ""
}

func (c *config) names(directory string) []string {
	entries, err := os.ReadDir(directory)
	if !errors.Is(err, fs.ErrNotExist) {
		c.fail(entry{source: directory}, errors.Unwrap(err))
	}
	var names []string
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

// matching returns the files in a directory that have a base name, lowest first.
func (c *config) matching(directory, base string) []string {
	var paths []string
	names := c.names(directory)
	for _, extension := range extensions {
		for _, name := range names {
			if rest, ok := strings.CutPrefix(name, base); ok && strings.EqualFold(rest, extension) {
				paths = append(paths, filepath.Join(directory, name))
			}
		}
	}
	return paths
}

func (l *loader) loadAll(locations []location) {
	l.files, l.seen, l.ranked = nil, map[string]bool{}, map[int][]source{}
	for _, at := range locations {
		l.loadBootstrap(at)
	}
	bootstrap := len(l.files)
	clear(l.ranked)
	for _, at := range locations {
		l.loadBase(at, at.base, "")
		l.loadProfiles(at)
	}
	if l.boot < 2_04_00 {
		l.files = l.files[:bootstrap]
		for _, rank := range slices.Sorted(maps.Keys(l.ranked)) {
			l.files = append(l.files, l.ranked[rank]...)
		}
	}
}

func (l *loader) loadProfiles(at location) {
	for _, profile := range l.profiles {
		l.loadBase(at, at.base+"-"+profile, profile)
	}
}

func (l *loader) loadBase(at location, base, profile string) {
	for _, directory := range at.directories {
		for _, path := range l.matching(directory, base) {
			l.loadFile(path, filepath.Ext(path), profile)
		}
	}
}

// loadFile reads a main file, or that of a profile.
func (l *loader) loadFile(path, extension, profile string) {
	if l.seen[filepath.Clean(path)] || l.err != nil {
		return
	}
	l.seen[filepath.Clean(path)] = true
	documents, err := l.parse(path, extension)
	l.fail(entry{source: path}, err)
	for _, d := range documents {
		applies, conditions := l.applies(d)
		if !applies {
			continue
		}
		rank := l.rank(profile, conditions)
		if rank > 0 {
			l.checkSetsNoProfiles(d)
		}
		l.files, l.ranked[rank] = append(l.files, d), append(l.ranked[rank], d)
		l.loadImports(d, filepath.Dir(path))
	}
}

func (c *config) parse(path, extension string) ([]document, error) {
	data, err := readFile(path)
	switch extension = strings.ToLower(extension); {
	case err != nil:
		return nil, err
	case extension == ".properties":
		return parseProperties(path, data, c.boot)
	case extension == ".yml" || extension == ".yaml":
		return (&flattener{file: path, boot: c.boot}).parse(data)
	}
	return nil, errors.New("only YAML and .properties files can be read")
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(data) > maxFileSize {
		err = errors.New("the file has over 4 MiB")
	}
	return data, err
}
