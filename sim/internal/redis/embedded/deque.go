package embedded

import "slices"

// deque is a list whose ends cost the same however long it is. The nil deque is empty.
type deque struct {
	ring  []string
	head  int
	count int
}

func (*deque) kind() string { return "list" }

func (d *deque) clone() collection { return &deque{ring: d.slice(0, d.count), count: d.count} }

func (d *deque) len() int {
	if d == nil {
		return 0
	}
	return d.count
}

func (d *deque) at(i int) *string { return &d.ring[(d.head+i)%len(d.ring)] }

// slice returns a copy of the elements from one position up to another.
func (d *deque) slice(from, to int) []string {
	elements := make([]string, to-from)
	for i := range elements {
		elements[i] = *d.at(from + i)
	}
	return elements
}

// replace makes elements, which it keeps, the whole list.
func (d *deque) replace(elements []string) {
	*d = deque{ring: elements, count: len(elements)}
}

func (d *deque) resize(size int) {
	d.ring, d.head = slices.Grow(d.slice(0, d.count), size-d.count)[:size], 0
}

func (d *deque) push(left bool, element string) {
	if d.count == len(d.ring) {
		d.resize(2*d.count + 1)
	}
	d.count++
	if left {
		d.head = (d.head + len(d.ring) - 1) % len(d.ring)
		*d.at(0) = element
	} else {
		*d.at(d.count - 1) = element
	}
}

func (d *deque) pop(left bool) string {
	slot := d.at(d.count - 1)
	if left {
		slot, d.head = d.at(0), (d.head+1)%len(d.ring)
	}
	element := *slot
	*slot = ""
	d.count--
	if d.count < len(d.ring)/8 {
		d.resize(2 * d.count)
	}
	return element
}

// remove closes the gap from the nearer end.
func (d *deque) remove(i int) {
	left, step, end := i < d.count/2, 1, d.count-1
	if left {
		step, end = -1, 0
	}
	for ; i != end; i += step {
		*d.at(i) = *d.at(i + step)
	}
	d.pop(left)
}

// find returns up to limit positions of an element, among the first few from one end.
func (d *deque) find(element string, left bool, limit, among int) []int {
	var positions []int
	for n := 0; n < min(among, d.len()) && len(positions) < limit; n++ {
		i := n
		if !left {
			i = d.count - 1 - n
		}
		if *d.at(i) == element {
			positions = append(positions, i)
		}
	}
	return positions
}
