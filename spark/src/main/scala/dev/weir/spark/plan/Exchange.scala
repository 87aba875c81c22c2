package dev.weir.spark.plan

import org.apache.spark.TaskContext
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Expression, TaggingExpression, UnaryExpression}
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback
import org.apache.spark.sql.types.DataType

import dev.weir.spark.kernel.{Kernel, KernelSpec, Step, Substitution}
import dev.weir.spark.kernel.Step.Path

/**
 * Swaps the strings at `inputs` for their tokens or, with `reveal`, back again, a row at a time. It
 * serves values that depend on the target. Those from the source are tokenized in batches.
 */
final case class Exchange(
    child: Expression,
    spec: KernelSpec,
    inputs: Map[Path, Int],
    reveal: Boolean)
    extends UnaryExpression
    with CodegenFallback {

  @transient private lazy val substitution = new Substitution(dataType, inputs)
  @transient private lazy val taskKernel = spec.openForTask()

  override def dataType: DataType = child.dataType
  // Folded, a token would look like a clear literal.
  override def foldable: Boolean = false
  override def prettyName: String = if (reveal) "weir_clear" else "weir_token"
  override def toString: String = s"$prettyName($child)"
  override def sql: String = s"$prettyName(${child.sql})"

  override protected def nullSafeEval(value: Any): Any =
    if (TaskContext.get() != null) exchange(value, taskKernel) else spec.use(exchange(value, _))

  private def exchange(value: Any, kernel: Kernel): Any = {
    val row = InternalRow(value)
    substitution.collect(row, 0)
    substitution.exchange(if (reveal) kernel.detokenize else kernel.tokenize)
    substitution.rebuild(row, 0)
  }

  /** What the result holds at one of the `inputs`. */
  def originAt(path: Path): Option[Origin] =
    inputs.get(path).map(input => if (reveal) Origin.Clear else Origin.Token(spec.stamps(input)))

  /** The same exchange for one part of the value. */
  def of(part: Expression, step: Step): Expression = {
    val within = Step.beneath(inputs, List(step))
    if (within.isEmpty) part else copy(child = part, inputs = within)
  }

  override protected def withNewChildInternal(newChild: Expression): Exchange =
    copy(child = newChild)
}

/** A token that was computed on the driver, marked so that it is not tokenized again. */
final case class KnownToken(child: Expression, stamp: String) extends TaggingExpression {
  override def foldable: Boolean = false
  override def sql: String = child.sql
  override def toString: String = child.toString
  override protected def withNewChildInternal(newChild: Expression): KnownToken =
    copy(child = newChild)
}
