"""What the mocks of AWS's services share: the JSON protocol, and Signature Version 4."""

import functools
import hashlib
import hmac
import os
import re

import boto3
import botocore
from botocore.config import Config
from botocore.loaders import Loader
from botocore.model import ServiceModel
from botocore.validate import ParamValidator

from support.sources.base import Platform
from support.sources.wire import HttpMock, Reply, page

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

REGION, KEY_ID, SECRET, TOKEN = "eu-west-1", "AKIDDUMMY", "dummy/Secret+1", "dummy/Session+1="
AUTHORIZATION = re.compile(
    r"AWS4-HMAC-SHA256 Credential=([^/]+)/([^,]+), ?SignedHeaders=([^,]+), ?Signature=(\w+)"
)


class AwsError(Exception):
    """Its arguments are the name of one of the service's exceptions, and a message."""


def client(service, url):
    keys = {"aws_access_key_id": KEY_ID, "aws_secret_access_key": SECRET}
    config = Config(proxies={}, retries={"total_max_attempts": 1})
    return boto3.client(
        service, REGION, endpoint_url=url, aws_session_token=TOKEN, config=config, **keys
    )


@functools.cache
def model(service):
    return ServiceModel(Loader().load_service_model(service, "service-2"))


def signature(request, secret, scope, names):
    headers = "".join(f"{name}:{request.headers[name]}\n" for name in names.split(";"))
    body = hashlib.sha256(request.body).hexdigest()
    canonical = "\n".join([request.method, request.path, "", headers, names, body])
    digest = hashlib.sha256(canonical.encode()).hexdigest()
    key = f"AWS4{secret}".encode()
    signed = "\n".join(["AWS4-HMAC-SHA256", request.headers["X-Amz-Date"], scope, digest])
    for part in [*scope.split("/"), signed]:
        key = hmac.digest(key, part.encode(), "sha256")
    return key.hex()


def paged(key, items, given):
    some, token = page(items, given.get("NextToken"))
    return {key: some} | ({"NextToken": token} if token else {})


class AwsMock(HttpMock):
    """Has a method for each operation. Requests and replies must fit botocore's model."""

    service = ""

    def __init__(self, tls=None):
        super().__init__(tls)
        self.keys = {KEY_ID: (SECRET, TOKEN)}
        self.expired = set()  # of key ids
        self.refusals = {}  # by operation: a function of its input that may raise an AwsError

    def operations(self):
        return [request.headers["X-Amz-Target"].split(".")[1] for request in self.requests]

    def throttled(self):
        return self.fault("ThrottlingException", "Rate exceeded")

    def fault(self, name, message):
        return Reply({"__type": f"com.amazonaws.{self.service}#{name}", "message": message}, 400)

    def deny(self, operation, when=lambda _: True):
        def refuse(given):
            if when(given):
                raise AwsError("AccessDeniedException", f"Not authorized to perform {operation}")

        self.refusals[operation] = refuse

    def authenticate(self, request):
        key_id, scope, names, given = AUTHORIZATION.fullmatch(
            request.headers["Authorization"]
        ).groups()
        day = request.headers["X-Amz-Date"][:8]
        assert scope == f"{day}/{REGION}/{self.service}/aws4_request"
        own = {name.lower() for name in request.headers if name.lower().startswith("x-amz-")}
        assert own | {"host"} <= set(names.split(";"))
        secret, token = self.keys.get(key_id, (None, None))
        if secret is None or token != request.headers["X-Amz-Security-Token"]:
            raise AwsError("UnrecognizedClientException", "The security token is invalid")
        if key_id in self.expired:
            raise AwsError("ExpiredTokenException", "The security token is expired")
        if given != signature(request, secret, scope, names):
            # The real message quotes the request too.
            raise AwsError("InvalidSignatureException", f"Expected x-amz-security-token:{token}")

    def handle(self, request):
        prefix, name = request.headers["X-Amz-Target"].split(".")
        assert prefix == model(self.service).metadata["targetPrefix"]
        assert request.headers.get_all("Content-Type") == ["application/x-amz-json-1.1"]
        operation, given = model(self.service).operation_model(name), request.json
        assert not ParamValidator().validate(given, operation.input_shape).generate_report()
        if "MaxResults" in given:
            assert (
                given["MaxResults"] <= operation.input_shape.members["MaxResults"].metadata["max"]
            )
        try:
            self.authenticate(request)
            self.refusals.get(name, lambda _: None)(given)
            answer = getattr(self, botocore.xform_name(name))(given)
        except AwsError as error:
            return self.fault(*error.args)
        # The validator takes a time only as text.
        report = ParamValidator().validate(answer, operation.output_shape).generate_report()
        assert not [line for line in report.splitlines() if "Time, value: 1" not in line], report
        return Reply(answer, headers={"Content-Type": "application/x-amz-json-1.1"})


class AwsPlatform(Platform):
    faults = ("throttle", "drop")
    has_tls = True

    def serve(self, mock, **settings):
        self.mock = mock
        self.env = {"WEIR_SOURCE_SECRET": SECRET, "WEIR_SOURCE_TOKEN": TOKEN}
        self.settings = settings | {
            "url": mock.url,
            "region": REGION,
            "accessKeyId": KEY_ID,
            "secretAccessKey": "${WEIR_SOURCE_SECRET}",
            "sessionToken": "${WEIR_SOURCE_TOKEN}",
        }

    def close(self):
        self.mock.close()

    def inject(self, fault):
        return self.mock.inject(fault)

    def fail_midway(self):
        self.mock.fails_after = 4

    def refuse_credentials(self):
        self.env["WEIR_SOURCE_SECRET"] = "not-the-secret"
