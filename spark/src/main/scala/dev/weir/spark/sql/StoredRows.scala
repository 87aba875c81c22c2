package dev.weir.spark.sql

import org.apache.spark.sql.catalyst.expressions.{Alias, AttributeReference, Expression}
import org.apache.spark.sql.catalyst.plans.logical.{LocalRelation, LogicalPlan, Project}

import dev.weir.spark.{ErrorClass, Settings}
import dev.weir.spark.kernel.{Kernel, KernelSpec, Step}
import dev.weir.spark.kernel.Step.Path
import dev.weir.spark.plan.{Exchange, Origin, Paths, PlanLineage}
import dev.weir.spark.table.{Binding, Stamps, TokenKernels}

/**
 * A table's rows with some of their tokens turned back into values.
 *
 * @param stored
 *   None if the table has no rows
 * @param oldKeys
 *   keys to try, beside those that the contract names
 */
private[sql] final class StoredRows(
    binding: Binding,
    stored: Option[LogicalPlan],
    oldKeys: Seq[String]) {
  private val schema = binding.table.metadata.schema
  private val keys = (oldKeys ++ binding.lazyKernel.keys).filter(_ != Kernel.SealKey)

  private val rows: LogicalPlan = stored.getOrElse {
    LocalRelation(
      Stamps
        .applied(schema, Map.empty)
        .map(field => AttributeReference(field.name, field.dataType)()))
  }

  /** The stamp of each path that holds tokens. */
  val tokens: Map[Path, String] = {
    val origins = new PlanLineage(binding.spark).of(rows)
    Stamps.of(schema).filter { case (path, _) =>
      origins.get(Paths.column(rows.output, path).exprId).map(_(path.tail)) match {
        case Some(Origin.Unsure) =>
          throw binding.refuse(
            ErrorClass.TokenMisuse,
            s"${Stamps.nameOf(schema, path)} is marked as tokens, but anything could be written to it while it had no " +
              s"contract. Set ${Settings.TaggedInput} to 'tokens' or 'clear' to say which it holds."
          )
        case origin => origin.exists(_.isInstanceOf[Origin.Token])
      }
    }
  }

  private lazy val outdated: Map[Path, String] = tokens.filter { case (path, stamp) =>
    !binding.stamps.get(path).contains(stamp)
  }

  def changesTokens: Boolean = outdated.nonEmpty

  /** The rows with every token reversed that is not of the contract's protection and key. */
  def forRetokenizing: LogicalPlan = revealing(outdated.map { case (path, stamp) =>
    def refuse(kind: ErrorClass, why: String) =
      binding.refuse(kind, s"${Stamps.nameOf(schema, path)} holds tokens of $stamp, $why.")
    if (!TokenKernels.isReversible(stamp))
      throw refuse(ErrorClass.ProtectionChanged, "which cannot be reversed")
    path -> kernelFor(stamp).getOrElse {
      throw refuse(
        ErrorClass.KeyUnavailable,
        "whose key is not here. Provide it under any name, and add OLD KEY 'name' after the contract")
    }
  })

  /** The rows with every token reversed that can be. */
  def forReading: LogicalPlan =
    revealing(tokens.filter(entry => TokenKernels.isReversible(entry._2)).flatMap {
      case (path, stamp) => kernelFor(stamp).map(path -> _)
    })

  private def kernelFor(stamp: String): Option[KernelSpec] =
    TokenKernels.find(binding.spark, stamp, keys)

  private def revealing(kernels: Map[Path, KernelSpec]): LogicalPlan = {
    val columns = rows.output.zipWithIndex.map { case (column, i) =>
      val clear = Step.beneath(kernels, List(Step.Field(i))).foldLeft[Expression](column) {
        case (value, (path, kernel)) =>
          Exchange(value, kernel, Map(path -> 0), reveal = true)
      }
      if (clear eq column) column else Alias(clear, column.name)()
    }
    Project(columns, rows)
  }
}
