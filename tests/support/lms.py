"""A learning platform on loopback, whose LTI is all lti1p3platform's."""

import html
import json
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import MessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration

from tests.support.sites import Site

ROLE = "http://purl.imsglobal.org/vocab/lis/v2/"
ROLES = {
    "instructor": [f"{ROLE}membership#Instructor"],
    "assistant": [f"{ROLE}membership/Instructor#TeachingAssistant"],
    "learner": [f"{ROLE}membership#Learner", f"{ROLE}institution/person#Instructor"],
}
CLIENT_ID, DEPLOYMENT_ID, NAME = "10000000000042", "7", "Zoë Lovelace"


def new_key():
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem(private_key=True, password=None).decode(), key.export_to_pem().decode()


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, course):
        self._lti_message_hint = course

    def get_redirect(self, url):
        return url


class Launch(MessageLaunchAbstract):
    def prepare_launch(self, asked):
        course = asked["lti_message_hint"]
        self.set_user_data(f"user-{asked['login_hint']}", ROLES[asked["login_hint"]], NAME, "zoe@example.edu")
        self.set_resource_link_claim(f"link-{course}")
        self.set_launch_context_claim(course, context_title=f"<b>{course}</b>")

    def render_launch_form(self, launch_data):
        return launch_data


class Platform(LTI1P3PlatformConfAbstract):
    def init_platform_config(self):
        headers = {"content-type": "text/html; charset=utf-8"}
        self._site = Site(lambda request: (200, headers, self._page(request.path).encode()))
        self.url = self._site.url.replace("127.0.0.1", "localhost")  # to a browser, that is another site
        self._registration = Registration().set_iss(self.url).set_client_id(CLIENT_ID)
        self._registration.set_deployment_id(DEPLOYMENT_ID)
        self.rotate_key()
        self._site.__enter__()

    def get_registration_by_params(self):
        return self._registration

    def rotate_key(self):
        private, public = new_key()
        self._registration.set_platform_private_key(private).set_platform_public_key(public)

    def settings(self):
        return (
            f'[[platform]]\nissuer = "{self.url}"\nclient_id = {CLIENT_ID}\n'
            f"deployment_ids = [{DEPLOYMENT_ID}]\n"
            f'auth_url = "{self.url}/auth"\nkeyset_url = "{self.url}/keys"\n'
        )

    def register(self, tool_url):
        self._registration.set_oidc_login_url(f"{tool_url}/lti/login").set_launch_url(
            f"{tool_url}/lti/launch"
        )

    def login_url(self, user, course):
        (login := Login(None, self)).set_lti_message_hint(course)
        return login.initiate_login(user)

    def answer(self, authentication_url):
        """The fields that the browser is to post to the tool."""
        asked = dict(parse_qsl(urlsplit(authentication_url).query))
        assert asked["redirect_uri"] == self._registration.get_launch_url()
        return Launch(SimpleNamespace(get_data=asked), self).lti_launch()

    def close(self):
        self._site.__exit__()

    def _page(self, url):
        if url.startswith("/keys"):
            return json.dumps(self.get_jwks())
        if url.startswith("/course"):
            link = html.escape(self.login_url(**dict(parse_qsl(urlsplit(url).query))))
            return f'<a href="{link}">classtide</a><iframe src="{link}" width="340" height="420"></iframe>'
        if url.startswith("/auth"):
            fields = self.answer(url)
            inputs = "".join(
                f'<input name="{name}" value="{fields[name]}">' for name in ("id_token", "state")
            )
            form = f'<form method="post" action="{fields["launch_url"]}">{inputs}</form>'
            return f"{form}<script>document.forms[0].submit()</script>"
        return ""
