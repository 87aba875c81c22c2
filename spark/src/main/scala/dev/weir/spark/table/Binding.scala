package dev.weir.spark.table

import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.types.StructType

import dev.weir.spark.{ErrorClass, WeirException}
import dev.weir.spark.kernel.{Contract, Kernel, KernelSpec, Mismatch}
import dev.weir.spark.kernel.Step.Path

/**
 * A table's contract, loaded and bound to the schema that a write will leave. No side effects.
 *
 * @param withTokens
 *   false to judge a table that is only observed, and so holds clear values
 */
final class Binding(
    val spark: SparkSession,
    val table: GovernedTable,
    schema: StructType,
    withTokens: Boolean = true) {
  private val (id, objectName) = table.contractReference.span(_ != '#')
  private val store = new ContractStore(spark, table, id)
  private val file = store.load()

  private val keyless = KernelSpec(
    file.bytes,
    file.location,
    objectName.stripPrefix("#"),
    schema.json,
    Kernel.credentialProviders(spark))

  val contract: Contract = keyless.use(_.contract(schema))

  if (contract.id != id) {
    throw ErrorClass.ContractInvalid(s"${file.location} has the id '${contract.id}', not '$id'.")
  }

  val tokenizes: Boolean = withTokens && contract.protectedPaths.nonEmpty

  /** A kernel that looks for each key only when it needs it. */
  val lazyKernel: KernelSpec =
    keyless.copy(keys =
      (contract.inputs.flatMap(_.protection).flatMap(_.key) :+ Kernel.SealKey).distinct)

  /** The kernel for a write, whose keys must all be here. */
  lazy val kernel: KernelSpec =
    if (!tokenizes) lazyKernel
    else
      lazyKernel.use { kernel =>
        if (contract.needsSealKey && !kernel.canSeal) {
          throw ErrorClass.KeyUnavailable(
            s"The contract ${contract.label} quarantines rows that hold protected values, so it " +
              s"needs the key '${Kernel.SealKey}' to encrypt them. Make one with `weir keygen`.")
        }
        lazyKernel.copy(stamps =
          contract.protectedPaths.values.map(i => i -> kernel.stamp(i)).toMap)
      }

  lazy val canSeal: Boolean = kernel.use(_.canSeal)

  /** What the contract asks the table's schema to record. */
  lazy val stamps: Map[Path, String] =
    kernel.stamps.map { case (input, stamp) => contract.inputs(input).path -> stamp }

  def rememberContract(): Unit = store.remember(file)

  /** Fails on the table's own mismatches and the statement's, all in one message. */
  def requireFit(statement: Seq[Mismatch]): Unit = {
    val all = (contract.mismatches ++ statement).distinct
    if (all.nonEmpty) {
      val message = s"The write to ${table.name} does not fit the contract ${contract.label}:" +
        all.map(m => s"\n  ${m.rule} ${m.column}: ${m.detail}").mkString
      throw new WeirException(ErrorClass.SchemaMismatch, message, null, all)
    }
  }

  def cannotRun(rule: Int, why: String): WeirException =
    refuse(
      ErrorClass.ContractInvalid,
      s"Its rule ${contract.rules(rule).label} cannot be run: $why")

  def refuse(kind: ErrorClass, why: String): WeirException =
    kind(s"${table.name} is governed by the contract ${contract.label}. $why")
}
