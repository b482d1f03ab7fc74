package parquetcol

import (
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// logicalType returns an element's annotation, which older files give as a converted type.
func logicalType(e *pq.SchemaElement) pq.LogicalTypeValue {
	if e.LogicalType.Value != nil || !e.ConvertedType.Valid {
		return e.LogicalType.Value
	}
	millis, micros := pq.TimeUnit{Value: &pq.MilliSeconds{}}, pq.TimeUnit{Value: &pq.MicroSeconds{}}
	switch t := e.ConvertedType.V; t {
	case deprecated.List:
		return &pq.ListType{}
	case deprecated.Map, deprecated.MapKeyValue:
		return &pq.MapType{}
	case deprecated.Decimal:
		return &pq.DecimalType{Scale: e.Scale.V}
	case deprecated.Date:
		return &pq.DateType{}
	case deprecated.TimeMillis:
		return &pq.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &pq.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &pq.TimestampType{IsAdjustedToUTC: true, Unit: millis}
	case deprecated.TimestampMicros:
		return &pq.TimestampType{IsAdjustedToUTC: true, Unit: micros}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &pq.IntType{BitWidth: 8 << (t - deprecated.Uint8)}
	case deprecated.Int8, deprecated.Int16:
		return &pq.IntType{BitWidth: 8 << (t - deprecated.Int8), IsSigned: true}
	}
	return nil
}

// typed returns the values as their element describes them. An annotation that does not suit the physical
// type is ignored, as the specification asks.
func (v *values) typed(e *pq.SchemaElement) *array.Array {
	annotation := logicalType(e)
	switch t := annotation.(type) {
	case *pq.NullType:
		return array.Empty(cpu.Device, dtype.Float64).Zeros(v.n)
	case *pq.DecimalType:
		return column.Decimals(v.file, v.n, int(t.Scale), v.bigEndian())
	}
	switch v.physical {
	case pq.Boolean:
		return v.leaf(dtype.Bool)
	case pq.Float:
		return v.leaf(dtype.Float32)
	case pq.Double:
		return v.leaf(dtype.Float64)
	case pq.Int32:
		return v.integers(dtype.Int32, dtype.Uint32, annotation)
	case pq.Int64:
		return v.integers(dtype.Int64, dtype.Uint64, annotation)
	case pq.Int96:
		return v.legacyTimestamps()
	case pq.ByteArray:
		return array.NewText(column.Adopt(dtype.Int64, v.offsets[:v.n+1]), column.Adopt(dtype.Uint8, v.content))
	}
	if _, half := annotation.(*pq.Float16Type); half && v.width == dtype.Float16.Size() {
		return v.leaf(dtype.Float16)
	}
	if e.ConvertedType.V == deprecated.Interval && v.width == 3*dtype.Uint32.Size() {
		part := func(name string) column.Part { return column.Part{Name: name, DType: dtype.Uint32} }
		return column.Unpack(v.file, v.content, v.n, part("months"), part("days"), part("ms"))
	}
	return column.FixedStrings(v.file, v.content, v.n, v.width)
}

func (v *values) leaf(t dtype.DType) *array.Array { return array.NewLeaf(column.Adopt(t, v.content)) }

func (v *values) integers(signed, unsigned dtype.DType, annotation pq.LogicalTypeValue) *array.Array {
	switch t := annotation.(type) {
	case *pq.DateType:
		return column.Timed(v.leaf(signed), "days", column.SinceEpoch)
	case *pq.TimeType:
		return column.Timed(v.leaf(signed), unitName(t.Unit), column.SinceMidnight)
	case *pq.TimestampType:
		if t.IsAdjustedToUTC {
			return column.Timed(v.leaf(signed), unitName(t.Unit), column.SinceEpochUTC)
		}
		return column.Timed(v.leaf(signed), unitName(t.Unit), column.SinceEpoch)
	case *pq.IntType:
		for _, narrow := range []dtype.DType{dtype.Int8, dtype.Int16, dtype.Uint8, dtype.Uint16} {
			if *t == intType(narrow) {
				return array.NewLeaf(device.Cast(v.leaf(signed).Data(), narrow))
			}
		}
		if !t.IsSigned {
			return v.leaf(unsigned)
		}
	}
	return v.leaf(signed)
}

func intType(t dtype.DType) pq.IntType {
	return pq.IntType{BitWidth: int8(8 * t.Size()), IsSigned: !t.IsUnsigned()}
}

func unitName(unit pq.TimeUnit) string {
	switch unit.Value.(type) {
	case *pq.MilliSeconds:
		return "ms"
	case *pq.MicroSeconds:
		return "us"
	case *pq.NanoSeconds:
		return "ns"
	}
	panic(source.Errorf("its unit of time is unknown; choose the other columns with tensorio.Columns"))
}

// legacyTimestamps keeps the two parts of an INT96, whose range no count of nanoseconds in 64 bits covers.
func (v *values) legacyTimestamps() *array.Array {
	const julianDayOfEpoch = 2_440_588
	stamps := column.Unpack(v.file, v.content, v.n,
		column.Part{Name: "ns" + column.SinceMidnight, DType: dtype.Int64}, column.Part{Name: "days" + column.SinceEpoch, DType: dtype.Int32})
	days := column.View[int32](stamps.Fields()[1].Data())
	for i := range days {
		days[i] -= julianDayOfEpoch
	}
	return stamps
}

// bigEndian returns a function that gives value i as the bytes of a decimal.
func (v *values) bigEndian() func(i int) []byte {
	if v.physical == pq.ByteArray {
		return func(i int) []byte { return v.content[v.offsets[i]:v.offsets[i+1]] }
	}
	return func(i int) []byte {
		value := v.content[i*v.width:][:v.width]
		if v.physical != pq.FixedLenByteArray {
			slices.Reverse(value)
		}
		return value
	}
}
