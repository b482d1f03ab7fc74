package ragged

import "github.com/tensorrepl/tensorrepl/internal/dtype"

// DType is the type of a tensor's elements. Its String method gives names such as "float32".
type DType = dtype.DType

// The element types.
const (
	Bool     = dtype.Bool
	Int8     = dtype.Int8
	Int16    = dtype.Int16
	Int32    = dtype.Int32
	Int64    = dtype.Int64
	Uint8    = dtype.Uint8
	Uint16   = dtype.Uint16
	Uint32   = dtype.Uint32
	Uint64   = dtype.Uint64
	Float16  = dtype.Float16
	BFloat16 = dtype.BFloat16
	Float32  = dtype.Float32
	Float64  = dtype.Float64
	String   = dtype.String
	Struct   = dtype.Record  // of records and bundles
	Variant  = dtype.Variant // of a list of lists
)
