package dev.weir.spark.plan

import org.apache.spark.sql.catalyst.expressions.{Cast, Expression, Literal}
import org.apache.spark.sql.types.{DataType, NullType, StringType}

import dev.weir.spark.kernel.{Contract, Mismatch, Step}

/** The ways in which a statement cannot fit the contract, whatever its rows hold. */
object StatementFit {

  def mismatches(contract: Contract, values: Seq[Expression], inserts: Boolean): Seq[Mismatch] =
    values.zipWithIndex.flatMap { case (value, i) =>
      val column = contract.schema(i)
      if (inserts && isNull(value) && contract.requiredColumns(i)) {
        Some(
          Mismatch(
            "missing_column",
            column.name,
            "the contract requires it, but the write gives it no value"))
      } else {
        implicitCastFrom(value).filterNot(isAssignable(_, column.dataType)).map { from =>
          val detail =
            s"the write gives ${from.sql} for ${column.dataType.sql}; if that is meant, add a CAST"
          Mismatch("retyped_column", column.name, detail)
        }
      }
    }

  /** What the statement gave, beneath the casts that fit it to the column. */
  def uncast(value: Expression): Expression = value match {
    case cast: Cast => uncast(cast.child)
    case Overflow(cast) => uncast(cast)
    case _ => value
  }

  private def isNull(value: Expression): Boolean = uncast(value) match {
    case literal: Literal => literal.value == null
    case _ => false
  }

  /** The type that `value` had, if Spark or Delta cast it rather than the user. */
  def implicitCastFrom(value: Expression): Option[DataType] = value match {
    case cast: Cast if cast.getTagValue(Cast.USER_SPECIFIED_CAST).isEmpty =>
      Some(cast.child.dataType)
    case Overflow(cast) => implicitCastFrom(cast)
    case _ => None
  }

  /**
   * Text is parsed and numbers are narrowed row by row. Other changes of type change the meaning.
   */
  private def isAssignable(from: DataType, to: DataType): Boolean = (from, to) match {
    case (_: StringType | NullType, _) => true
    case _ if Step.from(from).nonEmpty && Step.from(from).map(_._1) == Step.from(to).map(_._1) =>
      Step.from(from).zip(Step.from(to)).forall { case (a, b) => isAssignable(a._2, b._2) }
    case _ => Cast.canANSIStoreAssign(from, to)
  }

  /** Spark's and Delta's wrappers that reword a cast's overflow error. */
  object Overflow {
    def unapply(value: Expression): Option[Expression] =
      Some(value).filter(_.nodeName.startsWith("CheckOverflowInTable")).map(_.children.head)
  }
}
