package dev.weir.spark.table

import org.apache.spark.sql.types._

import dev.weir.spark.kernel.Step
import dev.weir.spark.kernel.Step.Path

/**
 * How a schema records which of its strings are tokens, and of which protection.
 *
 * A field's stamp is its metadata entry `weir.protect`. Lists and maps have no metadata inside, so
 * their field holds it as `weir.protect.element` or `weir.protect.value`, a word for each level.
 */
object Stamps {
  private val Key = "weir.protect"

  def of(schema: StructType): Map[Path, String] = in(schema, Metadata.empty)

  /** The stamps of a field or attribute, by path within it. */
  def in(dataType: DataType, metadata: Metadata, key: String = Key): Map[Path, String] =
    dataType match {
      case struct: StructType =>
        struct.indices.flatMap { i =>
          prefixed(Step.Field(i), in(struct(i).dataType, struct(i).metadata, Key))
        }.toMap
      case _: ArrayType | _: MapType =>
        Step
          .from(dataType)
          .flatMap { case (step, child) =>
            prefixed(step, in(child, metadata, keyFor(key, step)))
          }
          .toMap
      case _ => if (metadata.contains(key)) Map(Nil -> metadata.getString(key)) else Map.empty
    }

  /** `schema` with exactly these stamps. */
  def applied(schema: StructType, stamps: Map[Path, String]): StructType =
    StructType(schema.zipWithIndex.map { case (field, i) =>
      val metadata = new MetadataBuilder().withMetadata(field.metadata)
      val dataType = stamp(field.dataType, Step.beneath(stamps, List(Step.Field(i))), metadata, Key)
      field.copy(dataType = dataType, metadata = metadata.build())
    })

  /** `a.b[]`, as the kernel and `weir inspect` spell paths. */
  def nameOf(dataType: DataType, path: Path): String = {
    def spell(within: DataType, rest: Path): String = rest.headOption.fold("") { step =>
      val word = (within, step) match {
        case (struct: StructType, Step.Field(i)) => "." + struct(i).name
        case (_, Step.Element) => "[]"
        case _ => "{}"
      }
      word + spell(Step.typeAt(within, List(step)).get, rest.tail)
    }
    spell(dataType, path).stripPrefix(".")
  }

  private def stamp(
      dataType: DataType,
      stamps: Map[Path, String],
      metadata: MetadataBuilder,
      key: String): DataType = {
    def inside(step: Step, child: DataType): DataType =
      stamp(child, Step.beneath(stamps, List(step)), metadata, keyFor(key, step))
    dataType match {
      case struct: StructType => applied(struct, stamps)
      case array: ArrayType => array.copy(elementType = inside(Step.Element, array.elementType))
      case map: MapType =>
        map.copy(
          keyType = inside(Step.Key, map.keyType),
          valueType = inside(Step.Value, map.valueType))
      case leaf =>
        stamps.get(Nil).fold(metadata.remove(key))(metadata.putString(key, _))
        leaf
    }
  }

  private def keyFor(parent: String, step: Step): String = step match {
    case Step.Element => s"$parent.element"
    case Step.Key => s"$parent.key"
    case _ => s"$parent.value"
  }

  private def prefixed(step: Step, stamps: Map[Path, String]): Map[Path, String] =
    stamps.map { case (path, stamp) => (step :: path) -> stamp }
}
