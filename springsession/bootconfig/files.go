package bootconfig

import (
	"errors"
	"io"
	"io/fs"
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
	profiles := c.activeProfiles(implied)
	(&loader{config: c, profiles: profiles}).loadAll(locations)
	if c.boot < 2_04_00 { // a profile's own file could include further ones
		(&loader{config: c, profiles: c.activeProfiles(implied)}).loadAll(locations)
	}
	if len(c.files) == 0 && !slices.ContainsFunc(paths, isFile) {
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
		documents, err := parseYAML(inline.source, []byte(inline.text), true)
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
	l.files, l.seen = nil, map[string]bool{}
	for _, at := range locations {
		l.loadBootstrap(at)
	}
	for _, at := range locations {
		l.loadBase(at, at.base, false)
		if l.boot >= 2_04_00 {
			l.loadProfiles(at)
		}
	}
	if l.boot < 2_04_00 { // every profile's file then beat every main one
		for _, at := range locations {
			l.loadProfiles(at)
		}
	}
}

func (l *loader) loadProfiles(at location) {
	for _, profile := range l.profiles {
		l.loadBase(at, at.base+"-"+profile, true)
	}
}

func (l *loader) loadBase(at location, base string, conditional bool) {
	for _, directory := range at.directories {
		for _, path := range l.matching(directory, base) {
			l.loadFile(path, filepath.Ext(path), conditional)
		}
	}
}

func (l *loader) loadFile(path, extension string, conditional bool) {
	if l.seen[filepath.Clean(path)] || l.err != nil {
		return
	}
	l.seen[filepath.Clean(path)] = true
	documents, err := l.parse(path, extension)
	l.fail(entry{source: path}, err)
	for _, d := range documents {
		applies, hasCondition := l.applies(d)
		if !applies {
			continue
		}
		if conditional || hasCondition {
			l.checkSetsNoProfiles(d)
		}
		l.files = append(l.files, d)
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
		return parseYAML(path, data, false)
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
