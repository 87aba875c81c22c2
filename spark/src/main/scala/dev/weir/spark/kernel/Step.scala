package dev.weir.spark.kernel

import org.apache.spark.sql.types.{ArrayType, DataType, MapType, StringType, StructType}

/** One step into a nested value. Fields go by position, as they do in Spark's casts. */
sealed trait Step extends Product with Serializable

object Step {
  final case class Field(ordinal: Int) extends Step
  case object Element extends Step
  case object Key extends Step
  case object Value extends Step

  type Path = List[Step]

  /** The steps that lead out of a type, and where each leads. */
  def from(dataType: DataType): Seq[(Step, DataType)] = dataType match {
    case struct: StructType => struct.indices.map(i => Field(i) -> struct(i).dataType)
    case array: ArrayType => Seq(Element -> array.elementType)
    case map: MapType => Seq(Key -> map.keyType, Value -> map.valueType)
    case _ => Nil
  }

  def typeAt(dataType: DataType, path: Path): Option[DataType] = (dataType, path) match {
    case (_, Nil) => Some(dataType)
    case (struct: StructType, Field(i) :: rest) =>
      struct.lift(i).flatMap(field => typeAt(field.dataType, rest))
    case (_, step :: rest) =>
      from(dataType).find(_._1 == step).flatMap(child => typeAt(child._2, rest))
  }

  def stringsIn(dataType: DataType): Seq[Path] = dataType match {
    case _: StringType => Seq(Nil)
    case _ => from(dataType).flatMap { case (step, child) => stringsIn(child).map(step :: _) }
  }

  /** The entries at or beneath `prefix`, with their paths made relative to it. */
  def beneath[T](entries: Map[Path, T], prefix: Path): Map[Path, T] =
    entries.collect {
      case (path, value) if path.startsWith(prefix) => path.drop(prefix.size) -> value
    }
}
