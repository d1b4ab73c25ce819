package slab

// A Demand decides whether pooled working memory is worth keeping. A run of large
// jobs reuses it, so that their cost stays in proportion to their size, while one
// large job among small ones does not pin it. The zero value is ready for use.
type Demand struct {
	peak int
	idle int // jobs since one came near the peak
}

// Keep notes a job of about size bytes of stream, and reports whether to keep the memory.
func (d *Demand) Keep(size int) bool {
	const alwaysKept, maxIdle = 256 << 10, 16
	if d.peak = max(d.peak, size); d.peak <= alwaysKept || size >= d.peak/4 {
		d.idle = 0
	} else {
		d.idle++
	}
	return d.idle < maxIdle
}
