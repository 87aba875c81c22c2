package dev.weir.spark.plan

import org.apache.spark.sql.{AnalysisException, SparkSession}
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.plans.logical.{LocalRelation, LogicalPlan, Project}
import org.apache.spark.sql.types.{BooleanType, NullType}

import dev.weir.spark.ErrorClass
import dev.weir.spark.kernel.{Rule, Step}
import dev.weir.spark.table.Binding

/** SQL over a row of the table: the contract's predicates, and generated columns. */
final class RowExpressions(binding: Binding) {
  private val spark: SparkSession = binding.spark
  private val contract = binding.contract

  private val columns: Seq[Attribute] =
    contract.schema.map(f => AttributeReference(f.name, f.dataType)())
  private val absent: Seq[Attribute] = contract.absentColumns.map(AttributeReference(_, NullType)())

  /** Each predicate, with the index of its rule. */
  val predicates: Seq[(Expression, Int)] =
    contract.rulesOf { case Rule.Predicate(sql) => sql }.map { case (sql, rule) =>
      def invalid(why: String) = binding.cannotRun(rule, why)
      val predicate =
        try resolve(sql)
        catch { case error: AnalysisException => throw invalid(error.getSimpleMessage) }
      predicate
        .filter(p =>
          p.dataType == BooleanType && p.deterministic && !SubqueryExpression.hasSubquery(p))
        .getOrElse(throw invalid(
          "it must be a deterministic condition on one row, with no subquery.")) -> rule
    }

  /** The generated columns that derive from a protected one, and so must derive from its token. */
  val generatedFromTokens: Map[Int, Expression] = {
    val stored = binding.table.metadata.schema
    val derived = for {
      i <- stored.indices
      if binding.tokenizes
      expression <- declared(i, RowExpressions.Generation)
      if columnsOf(expression).exists(contract.protectedColumns)
    } yield {
      if (contract.protectedColumns(i)) {
        throw binding.refuse(
          ErrorClass.ContractInvalid,
          s"${stored(i).name} is generated from a protected column, so it cannot be protected itself.")
      }
      i -> expression
    }
    derived.toMap
  }

  /** A column's default, or its generation expression, if the table gives it that. */
  def declared(column: Int, key: String): Option[Expression] =
    binding.table.metadata.schema.lift(column).filter(_.metadata.contains(key)).flatMap { field =>
      resolve(field.metadata.getString(key))
        .map(Cast(_, field.dataType, Some(spark.sessionState.conf.sessionLocalTimeZone)))
    }

  def columnsOf(expression: Expression): Set[Int] =
    columns.indices.filter(i => expression.references.contains(columns(i))).toSet

  /** `expression` for the row of these values. It asks for no more clear values than it reads. */
  def applied(expression: Expression, row: Int => Expression): Expression =
    expression
      .transformUp { case column: Attribute =>
        val i = columns.indexWhere(_.exprId == column.exprId)
        if (i >= 0) row(i) else Literal(null)
      }
      .transformUp {
        case field @ GetStructField(whole: Exchange, i, _) =>
          whole.of(field.withNewChildren(Seq(whole.child)), Step.Field(i))
        case IsNull(value: Exchange) => IsNull(value.child)
        case IsNotNull(value: Exchange) => IsNotNull(value.child)
      }

  /** None if it needs more than one row. */
  private def resolve(sql: String): Option[Expression] = {
    val named = Alias(spark.sessionState.sqlParser.parseExpression(sql), "value")()
    val plan =
      spark.sessionState.executePlan(Project(Seq(named), LocalRelation(columns ++ absent))).analyzed
    inlined(plan.output.head, plan)
  }

  // A function that was written in SQL is resolved into several projections.
  private def inlined(expression: Expression, plan: LogicalPlan): Option[Expression] = plan match {
    case _: LocalRelation => Some(expression)
    case project: Project =>
      val aliases = project.projectList.collect { case alias: Alias =>
        alias.exprId -> alias.child
      }.toMap
      inlined(
        expression.transformUp { case a: Attribute => aliases.getOrElse(a.exprId, a) },
        project.child)
    case _ => None
  }
}

object RowExpressions {
  val Identity: String = "delta.identity.start"
  val Default: String = "CURRENT_DEFAULT"
  val Generation: String = "delta.generationExpression"
}
