package dev.weir.spark.table

import java.util.concurrent.atomic.AtomicBoolean

import org.apache.spark.sql.catalyst.expressions.{Expression, Literal}
import org.apache.spark.sql.delta.actions.Metadata

import dev.weir.spark.ErrorClass

/**
 * The constraint `CHECK (weir_seal())`. Delta resolves it on the driver before it writes any data
 * file. A session without Weir has no such function, and in one with Weir it resolves only while a
 * governed command runs: so even a write that Weir has never heard of fails.
 */
object Seal {
  val Name: String = "weir_seal"
  val Property: (String, String) = s"delta.constraints.$Name" -> s"$Name()"

  // Inherited, because OPTIMIZE writes from threads of its own. Revoked, because they outlive it.
  private val permit = new InheritableThreadLocal[AtomicBoolean]

  def isOn(metadata: Metadata): Boolean = metadata.configuration.contains(Property._1)

  def permitting[T](body: => T): T = {
    val (outer, granted) = (permit.get, new AtomicBoolean(true))
    permit.set(granted)
    try body
    finally {
      granted.set(false)
      permit.set(outer)
    }
  }

  def resolve(): Expression =
    if (Option(permit.get).exists(_.get)) Literal.TrueLiteral
    else {
      throw ErrorClass.UngovernedWrite(
        "The table is sealed, and Weir did not govern this write. WEIR ADOPT seals a table and WEIR RELEASE unseals it.")
    }
}
