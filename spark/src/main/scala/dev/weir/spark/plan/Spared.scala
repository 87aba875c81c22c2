package dev.weir.spark.plan

import org.apache.spark.broadcast.Broadcast
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback
import org.apache.spark.sql.catalyst.plans.logical.{LogicalPlan, Project}

/**
 * The target rows that a statement must leave alone because a quarantined row stands for them.
 *
 * They are known by `key`: the target's columns that decide the matter, so that equal keys are
 * spared alike. Delta needs its conditions before staging has run, so this is filled in afterwards.
 */
final class Spared(@transient private val key: Seq[Attribute]) extends Serializable {
  @volatile private var keys: Option[Broadcast[java.util.HashSet[UnsafeRow]]] = None

  /** `condition`, but false for spared rows. */
  def excludedFrom(condition: Option[Expression]): Expression =
    condition.foldLeft[Expression](Not(IsSpared(key, this)))((others, own) => And(own, others))

  /** `rows` must have the key's columns. */
  def fill(spark: SparkSession, rows: Option[LogicalPlan]): Unit = {
    release()
    keys = rows.map { plan =>
      val types = key.map(_.dataType).toArray
      val distinct = spark.sessionState.executePlan(Project(key, plan)).toRdd.mapPartitions { all =>
        val encode = UnsafeProjection.create(types)
        all.map(encode(_).copy()).toSet.iterator
      }
      val found = new java.util.HashSet[UnsafeRow](java.util.Arrays.asList(distinct.collect(): _*))
      spark.sparkContext.broadcast(found)
    }
  }

  def release(): Unit = {
    keys.foreach(_.unpersist())
    keys = None
  }

  private[plan] def isEmpty: Boolean = keys.isEmpty
  private[plan] def contains(row: UnsafeRow): Boolean = keys.exists(_.value.contains(row))
}

private final case class IsSpared(children: Seq[Expression], spared: Spared)
    extends Predicate
    with CodegenFallback {
  @transient private lazy val encode = UnsafeProjection.create(children.map(_.dataType).toArray)

  override def nullable: Boolean = false
  override def prettyName: String = "weir_quarantined"
  override def toString: String = s"$prettyName(${children.mkString(", ")})"

  override def eval(input: InternalRow): Any =
    !spared.isEmpty && spared.contains(encode(InternalRow.fromSeq(children.map(_.eval(input)))))

  override protected def withNewChildrenInternal(newChildren: IndexedSeq[Expression]): IsSpared =
    copy(children = newChildren)
}
