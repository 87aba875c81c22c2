package dev.weir.spark.table

import java.net.{HttpURLConnection, URI}
import java.util.Locale

import scala.util.Try

import org.apache.hadoop.conf.Configuration
import org.apache.spark.sql.SparkSession

import dev.weir.spark.{ErrorClass, Settings}

/** The `weir serve` at `url`, which is the value of `setting`. No message holds the token. */
final class WeirServer(spark: SparkSession, conf: Configuration, setting: String, url: String) {
  import WeirServer._

  val base: URI = parse(url).getOrElse {
    throw ErrorClass.InvalidSetting(
      s"$setting must be a plain URL; a token belongs in $TokenVariable.")
  }

  def address(route: String): String = s"$base/api/v1/$route"

  def connect(route: String): HttpURLConnection = {
    val connection = new URI(address(route)).toURL.openConnection().asInstanceOf[HttpURLConnection]
    connection.setConnectTimeout(TimeoutMs)
    connection.setReadTimeout(TimeoutMs)
    connection.setInstanceFollowRedirects(false)
    token.foreach(text => connection.setRequestProperty("Authorization", s"Bearer $text"))
    connection
  }

  /** What to say when it answers 401 or 403. */
  def refusal: String =
    s"$base refuses ${if (token.isEmpty) "callers without a token" else "the token"}; " +
      s"give one as the Hadoop credential $credential, or in $TokenVariable if the " +
      s"application starts with this $setting"

  private def credential: String = s"weir.token.${base.getHost.toLowerCase(Locale.ROOT)}"

  // Any session can name another server, and must not get the application's token sent there.
  private lazy val token: Option[String] = {
    val own = Seq(Settings.Store, Settings.ReportTo).flatMap(spark.sparkContext.getConf.getOption)
    val found = Option(conf.getPasswordFromCredentialProviders(credential))
      .map(new String(_))
      .orElse(sys.env.get(TokenVariable).filter(_ => own.flatMap(parse).contains(base)))
      .map(_.trim)
      .filter(_.nonEmpty)
    // Java would quote a header that it cannot send.
    if (found.exists(_.exists(c => c <= ' ' || c > '~'))) {
      throw ErrorClass.InvalidSetting(s"The token for $base holds a character that no token has.")
    }
    found
  }
}

object WeirServer {
  private val TokenVariable = "WEIR_TOKEN"
  private val TimeoutMs = 10000

  def isUrl(store: String): Boolean = store.matches("(?is)https?://.*")

  def isOutage(status: Int): Boolean = status >= 500 || status == 408 || status == 429

  private def parse(url: String): Option[URI] =
    Try(new URI(url.trim.replaceAll("/+$", ""))).toOption.filter { uri =>
      isUrl(url.trim) && uri.getHost != null &&
      Seq(uri.getUserInfo, uri.getQuery, uri.getFragment).forall(_ == null)
    }
}
