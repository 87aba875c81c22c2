package dev.weir.spark.kernel

import org.apache.spark.sql.catalyst.expressions.{GenericInternalRow, SpecializedGetters}
import org.apache.spark.sql.catalyst.util.{ArrayBasedMapData, ArrayData, GenericArrayData}
import org.apache.spark.sql.types.{ArrayType, DataType, MapType, StructType}

import dev.weir.spark.kernel.Step.Path

/**
 * Replaces the strings at some paths of a value with the kernel's answers, a batch at a time:
 * `collect` each value, `exchange` once, then `rebuild` each value in the same order.
 *
 * @param inputs
 *   the kernel's input for each path
 */
final class Substitution(dataType: DataType, inputs: Map[Path, Int]) {
  import Substitution._

  private val leaves = inputs.map { case (path, input) => path -> new Leaf(input) }
  private val collectors =
    leaves.map { case (path, leaf) => Collector(dataType, path, "bytes", leaf.values) }.toArray
  private val builder = builderFor(dataType, leaves)

  def collect(from: SpecializedGetters, ordinal: Int): Unit = {
    var i = 0
    while (i < collectors.length) {
      collectors(i).collect(from, ordinal)
      i += 1
    }
  }

  def exchange(call: (Int, Values) => Strings): Unit = leaves.values.foreach { leaf =>
    try leaf.answers = call(leaf.input, leaf.values)
    finally leaf.values.clear()
  }

  def rebuild(from: SpecializedGetters, ordinal: Int): Any = builder.build(from, ordinal)
}

private object Substitution {
  private abstract class Builder {
    def build(from: SpecializedGetters, ordinal: Int): Any
  }

  private final class Leaf(val input: Int) extends Builder {
    val values = new Values
    var answers: Strings = _

    override def build(from: SpecializedGetters, ordinal: Int): Any = {
      val answer = answers.next()
      if (from.isNullAt(ordinal)) null else answer
    }
  }

  private def builderFor(dataType: DataType, leaves: Map[Path, Leaf]): Builder = {
    def child(step: Step): Builder =
      builderFor(Step.typeAt(dataType, List(step)).get, Step.beneath(leaves, List(step)))
    def each(builder: Builder, array: ArrayData): ArrayData =
      new GenericArrayData(Array.tabulate[Any](array.numElements)(builder.build(array, _)))

    leaves.getOrElse(
      Nil,
      unlessNull(dataType match {
        case struct: StructType if leaves.nonEmpty =>
          val fields = struct.indices.map(i => child(Step.Field(i)))
          (from, ordinal) => {
            val row = from.getStruct(ordinal, fields.size)
            new GenericInternalRow(Array.tabulate[Any](fields.size)(i => fields(i).build(row, i)))
          }
        case _: ArrayType if leaves.nonEmpty =>
          val element = child(Step.Element)
          (from, ordinal) => each(element, from.getArray(ordinal))
        case _: MapType if leaves.nonEmpty =>
          val (key, value) = (child(Step.Key), child(Step.Value))
          (from, ordinal) => {
            val map = from.getMap(ordinal)
            new ArrayBasedMapData(each(key, map.keyArray), each(value, map.valueArray))
          }
        case _ => (from, ordinal) => from.get(ordinal, dataType)
      })
    )
  }

  private def unlessNull(builder: Builder): Builder =
    (from, ordinal) => if (from.isNullAt(ordinal)) null else builder.build(from, ordinal)
}
