package dev.weir.spark.table

import java.io.IOException
import java.net.{HttpURLConnection, URI, URLEncoder}
import java.nio.charset.StandardCharsets.UTF_8
import java.util.Locale

import scala.util.Try

import com.fasterxml.jackson.databind.ObjectMapper
import org.apache.hadoop.conf.Configuration
import org.apache.spark.sql.SparkSession

import dev.weir.spark.{ErrorClass, Settings}

/** The contracts that `weir serve` has at `url`. No message holds the token. */
final class ContractServer(spark: SparkSession, conf: Configuration, url: String) {
  import ContractServer._

  private val base = parse(url).getOrElse {
    throw ErrorClass.InvalidSetting(
      s"${Settings.Store} must be a plain URL; a token belongs in $TokenVariable.")
  }

  /** The contract, or why the server withholds it. An outage is an IOException. */
  def fetch(id: String): Either[String, ContractFile] = {
    val address = s"$base/api/v1/contracts/${URLEncoder.encode(id, "UTF-8").replace("+", "%20")}"
    val connection = new URI(address).toURL.openConnection().asInstanceOf[HttpURLConnection]
    connection.setConnectTimeout(TimeoutMs)
    connection.setReadTimeout(TimeoutMs)
    connection.setInstanceFollowRedirects(false)
    token.foreach(text => connection.setRequestProperty("Authorization", s"Bearer $text"))
    try {
      connection.getResponseCode match {
        case 200 =>
          val reply = Option(mapper.readTree(connection.getInputStream))
          val text = reply.flatMap(tree => Option(tree.path("contract").textValue))
          text
            .map(contract => new ContractFile(address, contract.getBytes(UTF_8)))
            .toRight(s"$base does not answer as a Weir server does")
        case 401 | 403 =>
          Left(
            s"$base refuses ${if (token.isEmpty) "callers without a token" else "the token"}; " +
              s"give one as the Hadoop credential $credential, or in $TokenVariable if the " +
              s"application starts with this ${Settings.Store}")
        case 404 => Left(s"there is no $address")
        case status if status < 500 && status != 408 && status != 429 =>
          Left(s"$address answers HTTP $status")
        case status => throw new IOException(s"$address answers HTTP $status")
      }
    } finally connection.disconnect()
  }

  private def credential: String = s"weir.token.${base.getHost.toLowerCase(Locale.ROOT)}"

  // Any session can name another store, and must not get the application's token sent there.
  private lazy val token: Option[String] = {
    val isOwn = spark.sparkContext.getConf.getOption(Settings.Store).flatMap(parse).contains(base)
    val found = Option(conf.getPasswordFromCredentialProviders(credential))
      .map(new String(_))
      .orElse(sys.env.get(TokenVariable).filter(_ => isOwn))
      .map(_.trim)
      .filter(_.nonEmpty)
    // Java would quote a header that it cannot send.
    if (found.exists(_.exists(c => c <= ' ' || c > '~'))) {
      throw ErrorClass.InvalidSetting(s"The token for $base holds a character that no token has.")
    }
    found
  }
}

object ContractServer {
  private val TokenVariable = "WEIR_TOKEN"
  private val TimeoutMs = 10000
  private val mapper = new ObjectMapper

  def isUrl(store: String): Boolean = store.matches("(?is)https?://.*")

  private def parse(url: String): Option[URI] =
    Try(new URI(url.trim.replaceAll("/+$", ""))).toOption.filter { uri =>
      uri.getHost != null && Seq(uri.getUserInfo, uri.getQuery, uri.getFragment).forall(_ == null)
    }
}
