package dev.weir.spark.plan

/** What a string holds. An FF1 token looks like a clear value, so only its lineage can tell. */
sealed trait Origin extends Product with Serializable

object Origin {

  /** Always NULL, which goes with anything. */
  case object Null extends Origin
  case object Clear extends Origin
  final case class Token(stamp: String) extends Origin

  /** Tokens in some rows only, or something computed from tokens. */
  case object Mixed extends Origin

  /** Stamped as tokens, but not by a governed table: any DataFrame can borrow a table's schema. */
  case object Unsure extends Origin

  /** The origin of a value that may be any of these. */
  def anyOf(origins: Seq[Origin]): Origin = origins.filter(_ != Null).distinct match {
    case Seq() => Null
    case Seq(only) => only
    case several => if (several.contains(Unsure)) Unsure else Mixed
  }

  /** The origin of a value that is computed from these. */
  def computedFrom(origins: Seq[Origin]): Origin = anyOf(origins :+ Clear)
}
