package dev.weir.spark.merge

import org.apache.spark.sql.catalyst.expressions.{
  Attribute,
  AttributeSet,
  Equality,
  Expression,
  PredicateHelper
}
import org.apache.spark.sql.catalyst.plans.logical._
import org.apache.spark.sql.delta.commands.MergeIntoCommand

import dev.weir.spark.kernel.{Action, Rule}
import dev.weir.spark.plan.{
  Attempt,
  Origin,
  Paths,
  Route,
  Scope,
  Spared,
  StatementFit,
  Write,
  WritePlanner
}
import dev.weir.spark.stage.{Routing, Stager}
import dev.weir.spark.table.Binding

/** A MERGE rewritten to write staged values, and the stagers that provide them. It runs no job. */
private[merge] final class MergePlan(val binding: Binding, val merge: MergeIntoCommand)
    extends PredicateHelper {
  private val contract = binding.contract
  private val target = merge.target.output

  binding.requireFit(
    (merge.matchedClauses ++ merge.notMatchedClauses ++ merge.notMatchedBySourceClauses).flatMap {
      clause =>
        StatementFit.mismatches(
          contract,
          valuesOf(clause),
          clause.isInstanceOf[DeltaMergeIntoNotMatchedClause])
    })

  private val bySource = new WritePlanner(new Scope(binding, Some(merge.source), target))
  private val byTarget = new WritePlanner(new Scope(binding, None, target))

  val condition: Expression = bySource.condition(merge.condition)
  private val matchedRoutes = merge.matchedClauses.map(route(_, bySource))
  private val notMatchedRoutes = merge.notMatchedClauses.map(route(_, bySource))
  private val notBySourceRoutes = merge.notMatchedBySourceClauses.map(route(_, byTarget))

  /** Dropping a bad source row would hand its target row to NOT MATCHED BY SOURCE. */
  val spared: Option[Spared] =
    if (notBySourceRoutes.isEmpty || !contract.rules.exists(_.action == Action.Quarantine)) None
    else Some(new Spared(target.filter(condition.references.contains)))

  val matched: Seq[DeltaMergeIntoMatchedClause] =
    rewritten(merge.matchedClauses, matchedRoutes, bySource)
  val notMatched: Seq[DeltaMergeIntoNotMatchedClause] =
    rewritten(merge.notMatchedClauses, notMatchedRoutes, bySource)

  val notMatchedBySource: Seq[DeltaMergeIntoNotMatchedBySourceClause] =
    rewritten(merge.notMatchedBySourceClauses, notBySourceRoutes, byTarget).map { clause =>
      spared.map(_.excludedFrom(clause.condition)).fold(clause) { gate =>
        if (clause.actions.isEmpty) DeltaMergeIntoNotMatchedBySourceDeleteClause(Some(gate))
        else DeltaMergeIntoNotMatchedBySourceUpdateClause(Some(gate), clause.actions)
      }
    }

  val sourceStager: Stager = new Stager(
    bySource.scope,
    bySource.writes,
    new Routing(bySource.scope, Some(condition), matchedRoutes, notMatchedRoutes),
    AttributeSet(merge.condition +: (merge.matchedClauses ++ merge.notMatchedClauses)),
    joinKeys
  )

  /** For the rows that NOT MATCHED BY SOURCE updates, if any rule looks at what it assigns. */
  val targetStager: Option[Stager] =
    if (!byTarget.writes.exists(byTarget.isJudged)) None
    else
      Some(
        new Stager(
          byTarget.scope,
          byTarget.writes,
          new Routing(byTarget.scope, None, Nil, notBySourceRoutes),
          AttributeSet.empty,
          byTarget.targetKey))

  /** The source's side of each `target.column = ...` in the condition. */
  private def joinKeys: Map[Int, Expression] = {
    val scope = bySource.scope
    val sides = splitConjunctivePredicates(merge.condition).collect { case Equality(a, b) =>
      Seq(a -> b, b -> a)
    }
    sides.flatten.collect {
      case (column: Attribute, value)
          if scope.readsTarget(column) && scope.canStage(value) &&
            scope.lineage.origins(value).forall(_ == Origin.Clear) =>
        target.indexWhere(_.exprId == column.exprId) -> Attempt.value(value)
    }.toMap
  }

  /** Whether breaking `rule` leaves in doubt which target row a source row stands for. */
  def judgesJoinKey(rule: Rule): Boolean = {
    val column = rule.kind match {
      case Rule.Value(input, _) => Some(Paths.ordinal(contract.inputs(input).path))
      case Rule.Computation(ordinal) => Some(ordinal)
      case _ => None
    }
    column.flatMap(target.lift).exists(condition.references.contains)
  }

  private def valuesOf(clause: DeltaMergeIntoClause): Seq[Expression] =
    clause.resolvedActions.map(_.expr)

  private def route(clause: DeltaMergeIntoClause, planner: WritePlanner): Route =
    Route(
      clause.condition.map(planner.condition),
      if (clause.actions.isEmpty) Write.Nothing else planner.add(valuesOf(clause)))

  // Through withNewChildren, because the constructor of an action differs between Delta's versions.
  private def rewritten[C <: DeltaMergeIntoClause](
      clauses: Seq[C],
      routes: Seq[Route],
      planner: WritePlanner): Seq[C] =
    clauses.zip(routes).map { case (clause, route) =>
      val stored = planner.writes.lift(route.write).toSeq.flatMap(_.stored)
      val actions = clause.actions.zip(stored).map { case (action, value) =>
        action.withNewChildren(Seq(value))
      }
      clause.withNewChildren(route.condition.toSeq ++ actions).asInstanceOf[C]
    }
}
