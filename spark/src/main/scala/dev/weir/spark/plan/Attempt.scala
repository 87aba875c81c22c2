package dev.weir.spark.plan

import scala.util.control.NonFatal

import org.apache.spark.{SparkThrowable, TaskKilledException}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback
import org.apache.spark.sql.types.{ByteType, DataType, StructType}

import dev.weir.spark.WeirException

/**
 * Evaluates `child` to a (value, status) pair and never fails on a row's account. Weir computes
 * values before it knows whether their clause applies, and Spark's errors print the value.
 *
 * As a ConditionalExpression, its child is not folded or hoisted out of the `try`.
 */
final case class Attempt(child: Expression)
    extends UnaryExpression
    with ConditionalExpression
    with CodegenFallback {
  import Attempt._

  override lazy val dataType: DataType =
    new StructType().add("value", child.dataType).add("status", ByteType, nullable = false)
  override def nullable: Boolean = false

  override def eval(input: InternalRow): Any =
    try {
      val value = child.eval(input)
      InternalRow(value, if (value == null && castLostValue(input)) CastToNull else Computed)
    } catch {
      case error @ (_: WeirException | _: TaskKilledException) => throw error
      case NonFatal(error) => InternalRow(null, if (isAboutData(error)) DidNotFit else Raised)
    }

  private def castLostValue(input: InternalRow): Boolean = child match {
    case cast: Cast => cast.evalMode == EvalMode.LEGACY && cast.child.eval(input) != null
    case _ => false
  }

  override def alwaysEvaluatedInputs: Seq[Expression] = Nil
  override def branchGroups: Seq[Seq[Expression]] = Nil
  def withNewAlwaysEvaluatedInputs(inputs: Seq[Expression]): Attempt = this
  override protected def withNewChildInternal(newChild: Expression): Attempt = copy(newChild)
}

object Attempt {
  val Computed: Byte = 0

  /** A cast without ANSI made a value NULL. */
  val CastToNull: Byte = 1

  /** A malformed or overflowing value: SQL's class of data exceptions. */
  val DidNotFit: Byte = 2
  val Raised: Byte = 3

  def value(expression: Expression): Expression =
    if (cannotFail(expression)) expression else GetStructField(Attempt(expression), 0)

  def cannotFail(expression: Expression): Boolean = expression match {
    case _: Attribute | _: Literal => true
    case cast: Cast => Cast.canUpCast(cast.child.dataType, cast.dataType) && cannotFail(cast.child)
    case _: GetStructField | _: Alias | _: BinaryComparison | _: And | _: Or | _: Not | _: IsNull |
        _: IsNotNull | _: If | _: CaseWhen | _: Coalesce | _: CreateNamedStruct | _: In =>
      expression.children.forall(cannotFail)
    case _ => false
  }

  private def isAboutData(error: Throwable): Boolean = error match {
    case _: ArithmeticException | _: NumberFormatException | _: java.time.DateTimeException => true
    case spark: SparkThrowable => Option(spark.getSqlState).exists(_.startsWith("22"))
    case _ => false
  }
}
