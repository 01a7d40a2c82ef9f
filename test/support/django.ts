import { dirname, join } from 'node:path';
import { runnerRepo } from './runners.ts';
import { findProgram } from './tools.ts';

const PYTHON = join(dirname(findProgram('django-admin') ?? ''), 'python3');
const ON_DJANGO = { program: [PYTHON] };
const TROTH_SETTINGS = { 'knowledge-base/settings.json': { runners: { django: ON_DJANGO } } };

export const manage = (settings) => `import os, sys

os.environ.setdefault('DJANGO_SETTINGS_MODULE', '${settings}')
from django.core.management import execute_from_command_line

execute_from_command_line(sys.argv)
`;

const DATABASES = "DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': 'real.sqlite3'}}";

/** The suites of unittest, as Django's test cases. */
export const faultyDjango = (runner) => ({
  ...runner,
  needs: ['django-admin'],
  plain: [PYTHON, 'manage.py', 'test'],
  tests: (suites) => ({
    ...TROTH_SETTINGS,
    'manage.py': manage('settings'),
    'settings.py': `SECRET_KEY = 'k'\n${DATABASES}\n`,
    ...Object.fromEntries(
      Object.entries(runner.tests(suites)).map(([path, text]) => [
        path,
        `from django.test import TestCase\n${text}`
          .replace('unittest.TestCase', 'TestCase')
          .replace(/def (setUpClass|tearDownClass)\(cls\):/g, '$&\n        super().$1()'),
      ]),
    ),
  }),
});

/** A site with two apps. Only strings lead from its tests to its views, middleware, templates and migrations. */
export const SITE = {
  'manage.py': manage('club.settings'),
  'club/__init__.py': '',
  'club/settings.py': `import sys
from pathlib import Path

BASE_DIR = Path(__file__).resolve().parent.parent
SECRET_KEY = 'k'
INSTALLED_APPS = ['news', 'shop']
MIDDLEWARE = ['club.stamp.stamp']
ROOT_URLCONF = 'club.urls'
TEMPLATES = [
    {'BACKEND': 'django.template.backends.django.DjangoTemplates', 'DIRS': [BASE_DIR / 'templates'], 'APP_DIRS': True}
]
${DATABASES}
DEFAULT_AUTO_FIELD = 'django.db.models.AutoField'
MEDIA_ROOT = BASE_DIR / 'uploads'
POSTAGE = 5
`,
  'club/stamp.py': `NAME = 'club'


def stamp(answer):
    def stamped(request):
        response = answer(request)
        response['Site'] = NAME
        return response

    return stamped
`,
  'club/urls.py': `from django.urls import include, path

urlpatterns = [path('shop/', include('shop.urls')), path('news/', include('news.urls'))]
`,
  'templates/500.html': 'Sorry',
  'news/__init__.py': '',
  'news/urls.py': `from django.urls import path
from django.views.generic import TemplateView

urlpatterns = [path('', TemplateView.as_view(template_name='news.html'))]
`,
  'news/templates/news.html': "{% extends 'base.html' %}{% block main %}No news{% endblock %}",
  'news/tests.py': `from django.test import SimpleTestCase


class NewsTests(SimpleTestCase):
    def test_page(self):
        response = self.client.get('/news/')
        self.assertContains(response, 'The club: No news')
        self.assertEqual(response['Site'], 'club')
`,
  'shop/__init__.py': '',
  'shop/models.py': `from django.conf import settings
from django.db import models


class Book(models.Model):
    title = models.CharField(max_length=40)
    price = models.IntegerField()

    def total(self):
        if self.price >= 50:
            return self.price
        return self.price + settings.POSTAGE
`,
  'shop/migrations/__init__.py': '',
  'shop/migrations/0001_initial.py': `from django.db import migrations, models


def stock(apps, editor):
    apps.get_model('shop', 'Book').objects.create(title='Rules', price=1)


class Migration(migrations.Migration):
    operations = [
        migrations.CreateModel(
            'Book',
            [
                ('id', models.AutoField(primary_key=True)),
                ('title', models.CharField(max_length=40)),
                ('price', models.IntegerField()),
            ],
        ),
        migrations.RunPython(stock),
    ]
`,
  'shop/views.py': `from django.shortcuts import render

from .models import Book


def books(request):
    return render(request, 'books.html', {'books': Book.objects.filter(price__gt=0).order_by('title')})
`,
  'shop/urls.py': "from django.urls import path\n\nfrom . import views\n\nurlpatterns = [path('', views.books)]\n",
  'shop/templates/base.html': 'The club: {% block main %}{% endblock %}',
  'shop/templates/books.html':
    "{% extends 'base.html' %}{% block main %}{% for book in books %}{{ book.title }};{% endfor %}{% endblock %}",
  'shop/fixtures/books.json': '[{"model": "shop.book", "pk": 7, "fields": {"title": "Atlas", "price": 60}}]\n',
  'shop/tests/__init__.py': '',
  'shop/tests/test_pages.py': `from django.test import TestCase


class PageTests(TestCase):
    fixtures = ['books']

    def test_list(self):
        with self.assertNumQueries(1):
            response = self.client.get('/shop/')
        self.assertContains(response, 'The club: Atlas;Rules;')
`,
  'shop/tests/test_prices.py': `from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import TestCase

from shop.models import Book


class PriceTests(TestCase):
    @classmethod
    def setUpTestData(cls):
        cls.book = Book.objects.create(title='Poems', price=10)

    def test_postage(self):
        self.assertEqual(self.book.total(), 15)

    def test_free_postage(self):
        for price in (50, 51):
            with self.subTest(price):
                self.assertEqual(Book(price=price).total(), price)

    def test_cover(self):
        self.assertTrue(default_storage.save('cover.txt', ContentFile('a')))
`,
};

export const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

/** A repository in which `python3` has Django, as in an activated environment. */
export function djangoRepo(files) {
  const repo = runnerRepo(files);
  Object.assign(repo.env, { VIRTUAL_ENV: dirname(dirname(PYTHON)), PYTHONDONTWRITEBYTECODE: '1' });
  return repo.commit();
}
