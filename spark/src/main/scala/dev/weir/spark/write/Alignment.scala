package dev.weir.spark.write

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.types._
import org.apache.spark.sql.weir.SparkInternals

/** Lines a DataFrame's columns up with a table's by name, as Delta does while it writes them. */
private[write] final class Alignment(timeZone: String, widens: Boolean) {

  /** The table's type, with the fields that only the data has added at the end of their struct. */
  def evolved(table: DataType, data: DataType): DataType = (table, data) match {
    case (stored: StructType, arriving: StructType) =>
      val kept = stored.map { field =>
        named(arriving, field.name).fold(field)(i =>
          field.copy(dataType = evolved(field.dataType, arriving(i).dataType)))
      }
      val added = arriving.filter(field => named(stored, field.name).isEmpty)
      StructType(kept ++ added.map(field =>
        field.copy(dataType = SparkInternals.nullable(field.dataType), nullable = true)))
    case (stored: ArrayType, arriving: ArrayType) =>
      stored.copy(elementType = evolved(stored.elementType, arriving.elementType))
    case (stored: MapType, arriving: MapType) =>
      stored.copy(
        keyType = evolved(stored.keyType, arriving.keyType),
        valueType = evolved(stored.valueType, arriving.valueType))
    case (_, _: StringType) => table
    case _ => if (widens && Cast.canUpCast(table, data)) data else table
  }

  /** `value` as a `to`, whose fields may come in another order or be absent from it. */
  def fit(value: Expression, to: DataType): Expression = (value.dataType, to) match {
    case (from, _) if DataType.equalsIgnoreNullability(from, to) => value
    case (from: StructType, struct: StructType) =>
      val fields = CreateNamedStruct(struct.flatMap { field =>
        val part = named(from, field.name).map(i => fit(GetStructField(value, i), field.dataType))
        Seq(Literal(field.name), part.getOrElse(Literal(null, field.dataType)))
      })
      If(IsNull(value), Literal(null, fields.dataType), fields)
    case (from: ArrayType, array: ArrayType) =>
      val element = NamedLambdaVariable("element", from.elementType, from.containsNull)
      ArrayTransform(value, LambdaFunction(fit(element, array.elementType), Seq(element)))
    case (from: MapType, map: MapType) =>
      val key = NamedLambdaVariable("key", from.keyType, nullable = false)
      val item = NamedLambdaVariable("value", from.valueType, from.valueContainsNull)
      val values = TransformValues(value, LambdaFunction(fit(item, map.valueType), Seq(key, item)))
      if (from.keyType == map.keyType) values else cast(values, to)
    case _ => cast(value, to)
  }

  def named(struct: StructType, name: String): Option[Int] =
    Some(struct.indexWhere(_.name.equalsIgnoreCase(name))).filter(_ >= 0)

  private def cast(value: Expression, to: DataType): Expression =
    Cast(value, SparkInternals.nullable(to), Some(timeZone), EvalMode.ANSI)
}
