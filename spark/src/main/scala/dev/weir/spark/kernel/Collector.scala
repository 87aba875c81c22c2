package dev.weir.spark.kernel

import org.apache.spark.sql.catalyst.expressions.SpecializedGetters
import org.apache.spark.sql.catalyst.util.{ArrayData, TypeUtils}
import org.apache.spark.sql.types._
import org.apache.spark.unsafe.types.UTF8String

import dev.weir.spark.kernel.Step.Path

/** Copies what lies at a path in a value into [[Values]]: nothing from beneath a NULL. */
abstract class Collector {
  def collect(from: SpecializedGetters, ordinal: Int): Unit
}

object Collector {

  /** With `nullsOnly`, values are left out: a token is not what the rules describe. */
  def apply(
      dataType: DataType,
      path: Path,
      encoding: String,
      into: Values,
      nullsOnly: Boolean = false): Collector = path match {
    case Nil => new Leaf(dataType, encoding, into, nullsOnly)
    case step :: rest =>
      val child = apply(Step.typeAt(dataType, List(step)).get, rest, encoding, into, nullsOnly)
      val present = descend(dataType, step, child)
      (from, i) => if (!from.isNullAt(i)) present.collect(from, i)
  }

  private def descend(dataType: DataType, step: Step, child: Collector): Collector = {
    def each(array: ArrayData): Unit = (0 until array.numElements).foreach(child.collect(array, _))
    step match {
      case Step.Field(ordinal) =>
        val fields = dataType.asInstanceOf[StructType].length
        (from, i) => child.collect(from.getStruct(i, fields), ordinal)
      case Step.Element => (from, i) => each(from.getArray(i))
      case Step.Key => (from, i) => each(from.getMap(i).keyArray)
      case Step.Value => (from, i) => each(from.getMap(i).valueArray)
    }
  }

  /** The commonest kinds are read in place: a call that varies costs more than their copy. */
  private final class Leaf(dataType: DataType, encoding: String, into: Values, nullsOnly: Boolean)
      extends Collector {
    private val (width, present) = leaf(dataType, encoding, into)
    private val isPresence = encoding == "presence"
    private val isText = encoding == "bytes" && dataType.isInstanceOf[StringType]
    private val isInt = encoding == "integer" && (dataType == IntegerType || dataType == DateType)
    private val isLong = encoding == "integer" && dataType == LongType

    override def collect(from: SpecializedGetters, i: Int): Unit =
      if (from.isNullAt(i)) into.addNull(width)
      else if (nullsOnly) ()
      else if (isPresence) into.addPresent()
      else if (isText) into.addString(from.getUTF8String(i))
      else if (isInt) into.addLong(from.getInt(i).toLong)
      else if (isLong) into.addLong(from.getLong(i))
      else present.collect(from, i)
  }

  /** The width of a value in the kernel's encoding (0 if it varies), and how to write one. */
  private def leaf(dataType: DataType, encoding: String, into: Values): (Int, Collector) = {
    def long(read: AsLong): (Int, Collector) = (8, (from, i) => into.addLong(read(from, i)))
    def real(value: Double): Long = java.lang.Double.doubleToRawLongBits(value)
    (encoding, dataType) match {
      case ("presence", _) | (_, NullType) => (0, (_, _) => into.addPresent())
      case ("bytes", BinaryType) =>
        (0, (from, i) => into.addString(UTF8String.fromBytes(from.getBinary(i))))
      case ("bytes", _) => (0, (from, i) => into.addString(from.getUTF8String(i)))
      case ("integer", BooleanType) => long((from, i) => if (from.getBoolean(i)) 1L else 0L)
      case ("integer", ByteType) => long(_.getByte(_).toLong)
      case ("integer", ShortType) => long(_.getShort(_).toLong)
      case ("integer", IntegerType | DateType) => long(_.getInt(_).toLong)
      case ("integer", LongType | TimestampType | TimestampNTZType) => long(_.getLong(_))
      case ("real", FloatType) => long((from, i) => real(from.getFloat(i).toDouble))
      case ("real", DoubleType) => long((from, i) => real(from.getDouble(i)))
      case ("decimal", decimal: DecimalType) =>
        (16, (from, i) => addDecimal(from.getDecimal(i, decimal.precision, decimal.scale), into))
      case ("size", _: ArrayType) => long(_.getArray(_).numElements.toLong)
      case ("size", _: MapType) => long(_.getMap(_).numElements.toLong)
      case ("size", struct: StructType) =>
        long { (from, i) =>
          val row = from.getStruct(i, struct.length)
          struct.indices.count(!row.isNullAt(_)).toLong
        }
      case ("repeats", array: ArrayType) =>
        val ordering = TypeUtils.getInterpretedOrdering(array.elementType)
        long { (from, i) =>
          val elements = from.getArray(i).toObjectArray(array.elementType).filter(_ != null)
          (elements.length - scala.collection.immutable
            .TreeSet[Any](elements.toSeq: _*)(ordering)
            .size).toLong
        }
      case _ => throw new IllegalStateException(s"cannot encode ${dataType.sql} as $encoding")
    }
  }

  private def addDecimal(value: Decimal, into: Values): Unit =
    if (value.precision <= Decimal.MAX_LONG_DIGITS) {
      val unscaled = value.toUnscaledLong
      into.addInt128(unscaled, unscaled >> 63)
    } else {
      val unscaled = value.toJavaBigDecimal.unscaledValue
      into.addInt128(unscaled.longValue, unscaled.shiftRight(64).longValue)
    }

  // Not a Function2, which would box.
  private trait AsLong {
    def apply(from: SpecializedGetters, ordinal: Int): Long
  }
}
