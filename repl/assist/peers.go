package assist

import (
	"slices"
	"strings"
)

// peerNames gives, on each line, our way to do something and then what Awkward, TensorFlow, PyTorch,
// Paddle, Caffe2, Arrow and NumPy call it. Names that differ from ours only in spelling need no entry.
const peerNames = `
ragged.Of: Array constant tensor to_tensor as_tensor asarray from_iter nested_tensor from_numpy
ragged.FromLengths: unflatten from_row_lengths from_nested_row_lengths create_lod_tensor set_recursive_sequence_lengths
ragged.FromOffsets: from_row_splits from_nested_row_splits lod_reset set_lod nested_tensor_from_jagged ListOffsetArray
ragged.Record: zip
ragged.Dense: reshape
ragged.NewList: TensorArray TensorListReserve EmptyTensorList create_array
ragged.Equal: array_equal
x.Lengths(level): num row_lengths recursive_sequence_lengths list_value_length
x.Offsets(level): row_splits lod
x.Values(): flat_values ravel
x.Nested(): to_list to_pylist
x.Data(): numpy to_numpy
x.Len(): nrows size length
x.Levels(): ragged_rank lod_level
x.Field(name): unzip
x.To(device): cuda cpu to_backend
ops.Gather: index_select take GatherRecord
ops.Scatter: index_copy index_put scatter_update tensor_scatter_nd_update
ops.ScatterAdd: index_add scatter_nd_add tensor_scatter_nd_add unsorted_segment_sum
ops.Rank: lod_rank_table
ops.Reorder: reorder_lod_tensor_by_rank
ops.ToSteps: lod_tensor_to_array pack_sequence pack_padded_sequence
ops.FromSteps: array_to_lod_tensor unpack_sequence pad_packed_sequence
ops.Split: split_lod_tensor boolean_mask masked_select dynamic_partition filter
ops.Merge: merge_lod_tensor dynamic_stitch
ops.Cond: IfElse CondOp where
ops.First: sequence_first_step firsts first_seq
ops.Last: sequence_last_step last_seq
ops.LastInstance: SequenceLastInstanceLayer SequenceLastInstance seqlastins
ops.Sum, ops.Mean, ops.Max, ops.SqrtN, ops.First or ops.Last: sequence_pool
ops.Sum, ops.Mean, ops.Max or ops.Min: segment_reduce reduceat
ops.Sum: reduce_sum segment_sum LengthsSum
ops.Mean: reduce_mean segment_mean LengthsMean average
ops.Max: reduce_max segment_max LengthsMax amax
ops.Min: reduce_min segment_min amin
ops.SqrtN: sparse_segment_sqrt_n unsorted_segment_sqrt_n
ops.Softmax: sequence_softmax
ops.Reverse: sequence_reverse reverse_sequence flip
ops.Pad: sequence_pad pad_sequence pad_sequences to_padded_tensor PackSegments
ops.PadTo: pad_none
ops.Unpad: sequence_unpad unpad_sequence from_tensor UnpackSegments
ops.Concat: cat concatenate
ops.ConcatSequences: sequence_concat
ops.Expand: sequence_expand sequence_expand_as repeat_interleave broadcast_arrays
ops.Flatten: merge_dims list_flatten
ops.FillNull: fill_none fillna
ops.DropNull: drop_none dropna
ops.Mul: multiply elementwise_mul
ops.Add: elementwise_add
ops.ListFromTensor: TensorListFromTensor unstack unbind
ops.ListStack: TensorListStack stack
ops.ListGather: TensorListGather
ops.ListScatter: TensorListScatter TensorListScatterV2
ops.ListAdd: TensorListBinaryAdd add_n
ops.ListZerosLike: TensorListZerosLike
ops.ListPushBackBatch: TensorListPushBackBatch
ops.ListConcat: TensorListConcat TensorListConcatV2
ops.ListSplit: TensorListSplit
ops.Grad: backward gradient gradients GradientTape
tensorio.Load: from_json read_json from_parquet read_parquet read_table
tensorio.Save: to_json to_parquet savez
visual.Structure: show
`

// peerEquivalent returns what we call a peer's op, or "".
func peerEquivalent(name string) string {
	for line := range strings.Lines(peerNames) {
		if ours, theirs, _ := strings.Cut(line, ": "); slices.Contains(strings.Fields(fold(theirs)), fold(name)) {
			return ours
		}
	}
	return ""
}

// isPeer reports whether name is how Python code usually refers to a peer.
func isPeer(name string) bool {
	return slices.Contains(strings.Fields("ak awkward tf tensorflow torch nn F rnn paddle fluid layers np numpy pa pc pyarrow jax jnp"), name)
}

// pythonHabits returns advice on a word that means something at a Python prompt, or "".
func pythonHabits(name string) string {
	return map[string]string{
		"None": "did you mean nil?", "null": "did you mean nil?",
		"help": "%help lists the commands, and ?name explains a name",
		"str":  "did you mean fmt.Sprint or string?", "float": "did you mean float64?",
	}[name]
}
