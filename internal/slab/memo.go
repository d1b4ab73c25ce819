package slab

// A Memo is a map that neither allocates nor hashes while it is small, as it is for
// most values. The zero value is empty and ready for use.
type Memo[K comparable, V any] struct {
	keys   [8]K
	values [8]V
	n      int
	rest   map[K]V
}

func (m *Memo[K, V]) index(key K) int {
	for i := range m.n {
		if m.keys[i] == key {
			return i
		}
	}
	return -1
}

// Get returns the value of key, and whether there is one.
func (m *Memo[K, V]) Get(key K) (value V, ok bool) {
	if m.rest != nil {
		value, ok = m.rest[key]
	} else if i := m.index(key); i >= 0 {
		value, ok = m.values[i], true
	}
	return value, ok
}

// Set gives key a value, and reports whether it is a new key.
func (m *Memo[K, V]) Set(key K, value V) bool {
	if m.rest == nil {
		if i := m.index(key); i >= 0 {
			m.values[i] = value
			return false
		}
		if m.n < len(m.keys) {
			m.keys[m.n], m.values[m.n] = key, value
			m.n++
			return true
		}
		m.Expect(m.n)
	}
	before := len(m.rest)
	m.rest[key] = value
	return len(m.rest) > before
}

// Expect says that about n more keys will come, which may spare the map its growth.
func (m *Memo[K, V]) Expect(n int) {
	if m.rest != nil || m.n+n <= len(m.keys) {
		return
	}
	m.rest = make(map[K]V, m.n+n)
	for i := range m.n {
		m.rest[m.keys[i]] = m.values[i]
	}
}
