package csvcol

import (
	"cmp"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// survey is what all blocks found in a column.
type survey struct {
	fits         reading
	point, comma example
}

func (s survey) marked() bool { return s.point.line > 0 || s.comma.line > 0 }

// settle chooses one reading for each column. A file has one decimal mark, so a column whose numbers can be
// read only with one decides for those that allow both.
func settle(blocks [][]*part, names []string, delimiter byte, markIsGiven bool) []reading {
	surveys, evidence := make([]survey, len(names)), reading(0)
	for i := range surveys {
		s := survey{fits: anyReading}
		for _, parts := range blocks {
			p := parts[i]
			s = survey{s.fits & p.fits, cmp.Or(s.point, p.point), cmp.Or(s.comma, p.comma)}
		}
		if surveys[i] = s; s.marked() && s.fits&numeric != numeric {
			evidence |= s.fits & numeric
		}
	}

	readings := make([]reading, len(names))
	for i, s := range surveys {
		r := s.fits & numeric
		switch {
		case r == 0 && s.fits&asBools != 0:
			r = asBools
		case r == 0:
			r = asStrings
		case !s.marked() || markIsGiven:
			r &= -r
		case r == withComma && (evidence != withComma || delimiter == ','):
			panic(ambiguous(cmp.Or(s.comma, s.point), names[i]))
		case r != numeric:
		case evidence == withPoint || evidence == withComma && delimiter != ',':
			r = evidence
		case s.comma.line == 0 && delimiter != ';':
			r = withPoint
		default:
			panic(ambiguous(cmp.Or(s.comma, s.point), names[i]))
		}
		readings[i] = r
	}
	return readings
}

func ambiguous(e example, name string) error {
	return source.OnLine(e.line, "%.40q in column %s can be read in more than one way; "+
		"set the decimal mark with tensorio.Decimal('.') or tensorio.Decimal(','), or keep it as typed with tensorio.Strings(%q)", e.text, array.Label(name), name)
}

// dropStale sets to nil the parts that do not hold their column's reading, and reports whether there were any.
// Numbers that no dtype holds together become strings, and so stay as typed.
func dropStale(blocks [][]*part, readings []reading) (dropped bool) {
	for i := range readings {
		parts := columnOf(blocks, i)
		stale := func(p *part) bool { return p.holds&readings[i] == 0 }
		if readings[i]&numeric != 0 && !slices.ContainsFunc(parts, stale) && numberType(parts) == dtype.String {
			readings[i] = asStrings
		}
		for b, p := range parts {
			if stale(p) {
				blocks[b][i], dropped = nil, true
			}
		}
	}
	return dropped
}

func columnOf(blocks [][]*part, i int) []*part {
	parts := make([]*part, len(blocks))
	for b := range blocks {
		parts[b] = blocks[b][i]
	}
	return parts
}
