package device

// CastChecker is a Backend that can see whether values fit while it casts them, which saves reading them twice more.
type CastChecker interface {
	// TryCast is Cast for values that may not fit. If it is not sure that all did, it reports false,
	// and dst holds rubbish.
	TryCast(dst, src Buffer) bool
}
