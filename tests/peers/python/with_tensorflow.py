"""TensorFlow's methods run eagerly on RaggedTensors that already know each row's sequence."""

import numpy as np
import tensorflow as tf

import agreement
from with_numpy import longest_first

VERSION = tf.__version__


def convert(array):
    if agreement.is_level(array):
        rows = np.arange(len(array)).repeat(np.diff(array.offsets))
        return tf.RaggedTensor.from_value_rowids(convert(array.values), rows, len(array), validate=False)
    return tf.constant(array.to_numpy(zero_copy_only=False) if agreement.is_text(array) else agreement.dense(array))


def plain(result):
    if isinstance(result, tf.RaggedTensor):
        return plain(result.values), result.row_splits.numpy()
    return list_values(result, [tf.float32, tf.float64, tf.int64]) if result.dtype == tf.variant else result.numpy()


def list_values(items, dtypes):
    """A TensorList does not tell its dtype."""
    try:
        return tf.raw_ops.TensorListStack(input_handle=items, element_shape=-1, element_dtype=dtypes[0]).numpy()
    except tf.errors.InvalidArgumentError:
        return list_values(items, dtypes[1:])


def values_of(x):
    return x.flat_values if isinstance(x, tf.RaggedTensor) else x


def gradient(f, x, cotangent):
    with tf.GradientTape() as tape:
        tape.watch(x.values)
        result = values_of(f(x))
    return tf.convert_to_tensor(tape.gradient(result, x.values, values_of(cotangent)))


def ranked(x):
    return longest_first(x.row_splits.numpy())


def cond(mask, x):
    sides = tf.gather(tf.cast(mask, tf.int32), x.value_rowids())
    no, yes = tf.dynamic_partition(x.values, sides, 2)
    return tf.dynamic_stitch(tf.dynamic_partition(tf.range(len(sides)), sides, 2), [no + 100, yes * 2])
